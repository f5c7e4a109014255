#pragma once

#include <string_view>

#include "query/functions/functions.h"

// What the aggregates that compute with numbers share.
namespace skep::query {

/// A number, a timestamp's seconds, or text, which is null if it is not a number.
Term double_operand(const Call& call, size_t index);

/// The first argument's values in the group, as for `double_operand`, in an array that may have
/// nulls. They are in the order in which Hive meets them, on which the last digits depend.
Term gathered_doubles(const Call& call);

/// One of DuckDB's aggregates, cast to `type`.
Term native_aggregate(const Call& call, const Type& type, std::string_view name,
                      std::string_view operands);

/// Of the first argument: a decimal with four more places, or else a double.
Term mean(const Call& call);

}  // namespace skep::query
