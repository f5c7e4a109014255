#pragma once

#include <cstdint>
#include <string>

#include "query/value/value.h"

namespace skep::query::strings {

/// The size of a number in decimal: 0.`digits` times ten to the `point`. No digit at either end is
/// a zero.
struct Digits {
  /// The fewest that identify a finite double, which is what Java's formats start from.
  static Digits shortest(double number);
  static Digits of(Int128 unscaled, int scale);

  /// Keeps so many digits after the point. `tie` is the sign of the true size minus these digits,
  /// and decides a half; if it is zero, the half goes to the even side.
  void round(int places, int tie);

  /// Empty if it is below one.
  [[nodiscard]] std::string whole() const;
  /// With zeros after it up to that length.
  [[nodiscard]] std::string fraction(size_t least) const;

  std::string digits;
  int point = 0;
};

/// With a comma between groups of `size`, if that is not zero.
std::string grouped(std::string digits, size_t size);

}  // namespace skep::query::strings
