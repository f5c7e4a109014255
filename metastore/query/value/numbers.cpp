#include "query/value/numbers.h"

#include <absl/numeric/int128.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "query/value/java_string.h"

namespace skep::query {
namespace {

/// Any number with so many digits fits in 64 bits.
constexpr int kNarrowDigits = 18;
/// Hive reads no decimal whose exponent has three digits, not even as zero.
constexpr int kMostExponent = 99;

constexpr auto kPowersOfTen = [] {
  std::array<Int128, kMaxPrecision + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

Int128 magnitude(Int128 number) { return number < 0 ? -number : number; }

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Removes a sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  if (text.empty() || (text.front() != '-' && text.front() != '+')) return false;
  const bool is_negative = text.front() == '-';
  text.remove_prefix(1);
  return is_negative;
}

std::string_view take_digits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// Digits with or without a point among them.
struct Mantissa {
  static Mantissa take(std::string_view& text) {
    Mantissa mantissa{.whole = take_digits(text)};
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      mantissa.fraction = take_digits(text);
    }
    return mantissa;
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(whole) + std::ssize(fraction); }

  /// Zero past the end.
  [[nodiscard]] int digit(std::int64_t place) const {
    const auto index = static_cast<size_t>(place);
    if (index < whole.size()) return whole[index] - '0';
    return place < size() ? fraction[index - whole.size()] - '0' : 0;
  }

  std::string_view whole;
  std::string_view fraction;
};

/// Of text that is empty or such as `e-3`.
std::optional<std::int64_t> read_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool is_negative = take_sign(text);
  const auto exponent =
      std::ranges::all_of(text, is_digit) ? read_integer(text, Kind::kSmallint) : std::nullopt;
  if (!exponent) return std::nullopt;
  return is_negative ? -*exponent : *exponent;
}

template <class Real>
std::optional<Real> read_unsigned_real(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (!is_digit(text.front()) && text.front() != '.') {
    if (text == "Infinity") return std::numeric_limits<Real>::infinity();
    if (text == "NaN") return std::numeric_limits<Real>::quiet_NaN();
    return std::nullopt;
  }
  const char suffix = absl::ascii_tolower(static_cast<unsigned char>(text.back()));
  if (suffix == 'd' || suffix == 'f') text.remove_suffix(1);

  Real number = 0;
  const char* end = text.end();
  std::from_chars_result read = std::from_chars(text.begin(), end, number);
  if (read.ptr != end && absl::StartsWithIgnoreCase(text, "0x") &&
      text.find_first_of("pP") != std::string_view::npos && text[2] != '-') {
    read = std::from_chars(text.begin() + 2, end, number, std::chars_format::hex);
  }
  if (read.ptr != end) return std::nullopt;
  // Only strtod says whether that is zero or infinity.
  if (read.ec != std::errc()) {
    return static_cast<Real>(std::strtod(std::string(text).c_str(), nullptr));
  }
  return number;
}

template <class Real>
std::optional<Real> read_real(std::string_view text) {
  text = java_trim(text);
  const bool is_negative = take_sign(text);
  const std::optional<Real> number = read_unsigned_real<Real>(text);
  return number && is_negative ? -*number : number;
}

/// Of what `to_chars` writes in its scientific format.
Decimal from_scientific(std::string_view text) {
  const Mantissa mantissa = Mantissa::take(text);
  std::int64_t digits = 0;
  for (std::int64_t i = 0; i < mantissa.size(); ++i) digits = (digits * 10) + mantissa.digit(i);
  return {digits,
          static_cast<int>(std::ssize(mantissa.fraction) - read_exponent(text).value_or(0))};
}

// Hive runs on Javas before 19, which do not always print the fewest digits that tell a number from
// its neighbours. These two functions are the cases in which they print more.

/// A whole number keeps every digit that is worth a quarter of the gap to its neighbour.
Decimal whole_digits(std::int64_t number, std::int64_t gap) {
  const int dropped = count_digits(gap / 4) - 1;
  return {drop_digits(number, dropped, Rounding::kHalfUp), -dropped};
}

/// The fewest digits, but at least two, that are nearer than `margin` to the number.
Decimal digits_within(long double number, long double margin) {
  std::array<char, 40> text{};
  for (int precision = 1;; ++precision) {
    char* end =
        std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific, precision)
            .ptr;
    long double printed = 0;
    std::from_chars(text.begin(), end, printed);
    if (std::abs(printed - number) < margin || precision == kNarrowDigits - 1) {
      return from_scientific({text.begin(), end});
    }
  }
}

template <class Real>
Decimal positive_digits(Real number) {
  constexpr Real kLongLimit = 0x1p63F;
  const Real gap_below = number - std::nextafter(number, Real{0});
  int exponent = 0;
  const bool is_power_of_two = std::frexp(number, &exponent) == Real{0.5};
  if (number < kLongLimit && number == std::trunc(number)) {
    return whole_digits(static_cast<std::int64_t>(number),
                        static_cast<std::int64_t>(is_power_of_two ? 2 * gap_below : gap_below));
  }
  if (is_power_of_two || number >= kLongLimit || !std::isnormal(number)) {
    return digits_within(number, static_cast<long double>(gap_below) / 2);
  }
  std::array<char, 32> text{};
  return from_scientific(
      {text.begin(),
       std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr});
}

template <class Real>
Decimal java_digits(Real number) {
  if (number == 0) return {};
  Decimal decimal = positive_digits(std::abs(number));
  if (number < 0) decimal.unscaled = -decimal.unscaled;
  return decimal;
}

template <class Real>
void append_real(std::string& out, Real number) {
  if (std::isnan(number)) {
    out += "NaN";
    return;
  }
  if (std::signbit(number)) out += '-';
  if (std::isinf(number)) {
    out += "Infinity";
    return;
  }
  auto [digits, scale] = java_digits(std::abs(number));
  const int exponent = count_digits(digits) - 1 - scale;
  const bool is_scientific = exponent < -3 || exponent >= 7;
  const Decimal shown = Decimal{digits, is_scientific ? scale + exponent : scale}.trimmed();
  append_decimal(out, shown.unscaled, shown.scale);
  if (shown.scale == 0) out += ".0";
  if (is_scientific) absl::StrAppend(&out, "E", exponent);
}

bool is_narrow(Int128 number) { return number == static_cast<std::int64_t>(number); }

}  // namespace

std::optional<std::int64_t> read_integer(std::string_view text, Kind kind) {
  const bool is_negative = take_sign(text);
  const Mantissa mantissa = Mantissa::take(text);
  if (!text.empty() || mantissa.size() == 0) return std::nullopt;
  // Counted downward, since the least integer has no opposite.
  std::int64_t number = 0;
  for (const char digit : mantissa.whole) {
    if (__builtin_mul_overflow(number, 10, &number) ||
        __builtin_sub_overflow(number, digit - '0', &number)) {
      return std::nullopt;
    }
  }
  if (!is_negative && __builtin_sub_overflow(0, number, &number)) return std::nullopt;
  if (wrap_integer(number, kind) != number) return std::nullopt;
  return number;
}

std::optional<double> read_double(std::string_view text) { return read_real<double>(text); }
std::optional<float> read_float(std::string_view text) { return read_real<float>(text); }

std::optional<Int128> read_decimal(std::string_view text, const Type& type) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  const bool is_negative = take_sign(text);
  const Mantissa mantissa = Mantissa::take(text);
  const std::optional<std::int64_t> exponent = read_exponent(text);
  if (!exponent || std::abs(*exponent) > kMostExponent || mantissa.size() == 0) return std::nullopt;

  const std::int64_t kept = std::ssize(mantissa.whole) + *exponent + type.scale;
  std::int64_t place = 0;
  std::int64_t first_digits = 0;
  for (; place < std::min<std::int64_t>(kept, kNarrowDigits); ++place) {
    first_digits = (first_digits * 10) + mantissa.digit(place);
  }
  Int128 number = first_digits;
  for (; place < kept; ++place) {
    if (number >= kPowersOfTen[kMaxPrecision - 1]) return std::nullopt;
    number = (number * 10) + mantissa.digit(place);
  }
  if (kept >= 0 && mantissa.digit(kept) >= 5) ++number;
  if (number >= power_of_ten(type.precision)) return std::nullopt;
  return is_negative ? -number : number;
}

void append_double(std::string& out, double number) { append_real(out, number); }
void append_float(std::string& out, float number) { append_real(out, number); }

void append_decimal(std::string& out, Int128 unscaled, int scale) {
  if (unscaled < 0) out += '-';
  std::array<char, 48> text{};
  const Int128 number = magnitude(unscaled);
  const std::string_view digits(
      text.begin(),
      is_narrow(number)
          ? std::to_chars(text.begin(), text.end(), static_cast<std::int64_t>(number)).ptr
          : std::ranges::copy(absl::StrCat(absl::int128(number)), text.begin()).out);
  const auto fraction = static_cast<size_t>(scale);
  const size_t whole = digits.size() - std::min(fraction, digits.size());
  out += whole == 0 ? "0" : digits.substr(0, whole);
  if (fraction == 0) return;
  out += '.';
  out.append(fraction - (digits.size() - whole), '0');
  out += digits.substr(whole);
}

void append_trimmed_decimal(std::string& out, Int128 unscaled, int scale) {
  const Decimal decimal = Decimal{unscaled, scale}.trimmed();
  append_decimal(out, decimal.unscaled, decimal.scale);
}

Int128 power_of_ten(int exponent) { return kPowersOfTen.at(static_cast<size_t>(exponent)); }

std::optional<Int128> rescale(Int128 unscaled, int scale, const Type& to) {
  if (scale > to.scale) unscaled = drop_digits(unscaled, scale - to.scale, Rounding::kHalfUp);
  if (unscaled == 0) return 0;
  const int added = std::max(to.scale - scale, 0);
  if (added >= to.precision || magnitude(unscaled) >= power_of_ten(to.precision - added)) {
    return std::nullopt;
  }
  return unscaled * power_of_ten(added);
}

Int128 drop_digits(Int128 number, int count, Rounding rounding) {
  // So far down, only the sign is left.
  if (count > kMaxPrecision) return drop_digits(std::clamp<Int128>(number, -1, 1), 1, rounding);
  const Int128 unit = power_of_ten(count);
  const Int128 kept = number / unit;
  const Int128 rest = magnitude(number - (kept * unit));
  if (rest == 0) return kept;
  const Int128 away = number < 0 ? kept - 1 : kept + 1;
  switch (rounding) {
    case Rounding::kHalfUp:
      return rest >= unit / 2 ? away : kept;
    case Rounding::kHalfEven:
      return rest > unit / 2 || (rest == unit / 2 && kept % 2 != 0) ? away : kept;
    case Rounding::kFloor:
      return std::min(kept, away);
    case Rounding::kCeiling:
      return std::max(kept, away);
    default:
      return kept;
  }
}

int count_digits(Int128 number) {
  const auto* above = std::ranges::upper_bound(kPowersOfTen, magnitude(number));
  return std::max(static_cast<int>(above - kPowersOfTen.begin()), 1);
}

Decimal Decimal::of(double number) { return java_digits(number); }
Decimal Decimal::of(float number) { return java_digits(number); }

Decimal Decimal::trimmed() const {
  Decimal result = *this;
  for (; result.scale > 0 && result.unscaled % 10 == 0; --result.scale) result.unscaled /= 10;
  return result;
}

double Decimal::to_double() const {
  // A quotient of two exact doubles is rounded once.
  constexpr Int128 kExactLimit = Int128{1} << 53U;
  if (magnitude(unscaled) <= kExactLimit && scale >= 0 && scale <= kNarrowDigits) {
    return static_cast<double>(static_cast<std::int64_t>(unscaled)) /
           static_cast<double>(static_cast<std::int64_t>(power_of_ten(scale)));
  }
  std::string text;
  append_decimal(text, unscaled, 0);
  absl::StrAppend(&text, "e", -scale);
  return read_double(text).value_or(0);
}

double widened(float number) {
  if (!std::isfinite(number) || number == 0) return number;
  return Decimal::of(number).to_double();
}

std::int64_t wrap_integer(std::int64_t number, Kind kind) {
  switch (kind) {
    case Kind::kTinyint:
      return static_cast<std::int8_t>(number);
    case Kind::kSmallint:
      return static_cast<std::int16_t>(number);
    case Kind::kInt:
      return static_cast<std::int32_t>(number);
    default:
      return number;
  }
}

std::int64_t saturate(double number) {
  if (std::isnan(number)) return 0;
  if (number >= 0x1p63) return std::numeric_limits<std::int64_t>::max();
  return static_cast<std::int64_t>(std::max(number, -0x1p63));
}

}  // namespace skep::query
