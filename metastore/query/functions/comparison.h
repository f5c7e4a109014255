#pragma once

#include "query/functions/functions.h"

// The operators that compare. `make_comparable`, of coercion.h, is defined with them.
namespace skep::query {

/// `=`, `<>`, `<`, `<=`, `>`, `>=` or `<=>`, by the call's name.
Term comparison(const Call& call);
Term between(const Call& call);
Term in_list(const Call& call);

}  // namespace skep::query
