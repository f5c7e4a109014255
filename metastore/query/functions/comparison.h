#pragma once

#include "query/functions/functions.h"

// The operators that compare.
namespace skep::query {

/// `=`, `<>`, `<`, `<=`, `>`, `>=` or `<=>`, by the call's name.
Term comparison(const Call& call);
Term between(const Call& call);
Term in_list(const Call& call);

/// Converts both to the type in which `=` compares them. Throws if it does not.
void make_comparable(Environment& environment, Term& left, Term& right);

}  // namespace skep::query
