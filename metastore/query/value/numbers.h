#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "query/value/type.h"
#include "query/value/value.h"

// Numbers as Hive reads and prints them. Text that is not a number of the type gives nothing.
namespace skep::query {

/// As a field of a text file: a sign, digits, and a fraction that is dropped. No spaces.
std::optional<std::int64_t> read_integer(std::string_view text, Kind kind);

/// Java's `parseDouble` and `parseFloat`.
std::optional<double> read_double(std::string_view text);
std::optional<float> read_float(std::string_view text);

/// Unscaled, and rounded half up to the type's scale.
std::optional<Int128> read_decimal(std::string_view text, const Type& type);

/// Java's `toString`.
void append_double(std::string& out, double number);
void append_float(std::string& out, float number);

/// With all `scale` digits after the point.
void append_decimal(std::string& out, Int128 unscaled, int scale);

/// For an exponent from 0 to 38.
Int128 power_of_ten(int exponent);

/// Rounded half up. Nothing if it has too many digits for `to`.
std::optional<Int128> rescale(Int128 unscaled, int scale, const Type& to);

}  // namespace skep::query
