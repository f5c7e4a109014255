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

enum class Rounding : std::uint8_t { kHalfUp, kHalfEven, kDown, kFloor, kCeiling };

/// `number` divided by ten to the power of `count`, which is not negative.
Int128 drop_digits(Int128 number, int count, Rounding rounding);

/// One for zero.
int count_digits(Int128 number);

/// `unscaled` divided by ten to the power of `scale`, which may be negative.
struct Decimal {
  /// The digits that Java prints for a finite number.
  static Decimal of(double number);
  static Decimal of(float number);

  /// Without zeros at the end of its fraction.
  [[nodiscard]] Decimal trimmed() const;
  /// The nearest.
  [[nodiscard]] double to_double() const;

  Int128 unscaled = 0;
  int scale = 0;
};

/// As a cast to string does: with no zeros at the end of the fraction.
void append_trimmed_decimal(std::string& out, Int128 unscaled, int scale);

/// By the digits that it prints as, so that 0.1 stays 0.1.
double widened(float number);

/// The low bits that an integer of that kind keeps, as in Java.
std::int64_t wrap_integer(std::int64_t number, Kind kind);

/// Java's `(long) number`: toward zero, and the nearest end of the range for what is outside it.
std::int64_t saturate(double number);

}  // namespace skep::query
