#pragma once

#include <string_view>

#include "query/functions/functions.h"

// Hive's decimal arithmetic. A result that does not fit its type is null.
namespace skep::query {

enum class Operation : std::uint8_t { kAdd, kSubtract, kMultiply, kDivide, kRemainder, kModulo };

/// The call's two arguments are integers or decimals.
Term decimal_arithmetic(const Call& call, Operation operation);

/// A decimal with just the digits of the text, or null.
Term decimal_literal(std::string_view text);

}  // namespace skep::query
