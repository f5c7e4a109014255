#pragma once

#include <array>

#include "query/functions/functions.h"

// The operators that compare.
namespace skep::query {

/// `=`, `<>`, `<`, `<=`, `>`, `>=` or `<=>`, by the call's name.
Term comparison(const Call& call);
Term between(const Call& call);
Term in_list(const Call& call);

/// Converts both to the type in which `=` compares them. Throws if it does not.
void make_comparable(Environment& environment, Term& left, Term& right);
/// The operands of IN, in the one type in which it compares them.
std::vector<Term> comparable_list(const Call& call);
/// Whether BETWEEN has text, and just one bound that is. Hive's optimizer compares all three in one
/// type, which only then differs from comparing them in pairs.
bool has_mixed_bounds(std::span<const Term> between);
/// The lower and the upper. Each is still to be made comparable with the first operand.
std::array<Term, 2> bounds_of_between(const Call& call);

}  // namespace skep::query
