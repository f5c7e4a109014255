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

/// The one in which `greatest` compares them, and `=` unless both are text or both decimals.
std::optional<Type> comparison_type(const Type& left, const Type& right);

/// The terms cast to their `common_type`. Throws, naming the call, if they have none.
std::vector<Term> in_common_type(const Call& call, std::vector<Term> terms);

/// The narrowest that holds every value of an integer or decimal type.
Type decimal_type(const Type& exact);

/// Whether every value of the number type `from` is also one of `to`.
bool widens_exactly(const Type& from, const Type& to);

}  // namespace skep::query
