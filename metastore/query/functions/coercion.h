#pragma once

#include <optional>

#include "query/functions/functions.h"

// Hive's rules for when one type stands for another.
namespace skep::query {

/// Hive's CAST, and for nested types the same member by member. Throws if Hive has none. The result
/// has a `value` if the term has.
Term cast(Environment& environment, const Term& term, const Type& to);

/// Whether Hive passes `from` to a function that takes `to`.
bool converts_implicitly(const Type& from, const Type& to);

/// For the results of CASE, and the arguments of `coalesce` and `array`.
std::optional<Type> common_type(const Type& left, const Type& right);
/// For a column of a set operation.
std::optional<Type> union_type(const Type& left, const Type& right);

/// Converts both to the type in which `=` compares them. Throws if it does not.
void make_comparable(Environment& environment, Term& left, Term& right);

}  // namespace skep::query
