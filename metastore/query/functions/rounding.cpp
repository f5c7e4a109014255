#include "query/functions/rounding.h"

#include <algorithm>
#include <cmath>

#include "query/functions/arithmetic.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

/// No double has a digit so far from its point.
constexpr std::int64_t kMaxPlaces = 400;
constexpr int kTruncatedScale = 18;

Decimal rounded(Decimal number, std::int64_t places, Rounding rounding) {
  if (places >= number.scale) return number;
  const auto scale = static_cast<int>(std::max(places, -kMaxPlaces));
  return {drop_digits(number.unscaled, number.scale - scale, rounding), scale};
}

/// Hive rounds the digits that it would print, not the binary fraction.
double round_real(double number, std::int64_t places, Rounding rounding) {
  if (!std::isfinite(number)) return number;
  return rounded(Decimal::of(number), places, rounding).to_double();
}

/// But it truncates the binary fraction: 0.29 is a little less than it prints as.
double truncate_double(double number, std::int64_t places) {
  const double unit = std::pow(10.0, static_cast<double>(std::abs(places)));
  if (places < 0) return number - std::fmod(number, unit);
  const double scaled = number * unit;
  if (!std::isfinite(scaled) || std::abs(scaled) >= 0x1p53) return number;
  double whole = std::trunc(scaled);
  const bool was_rounded_outward = std::fma(number, unit, -scaled) * number < 0;
  if (whole == scaled && was_rounded_outward) whole -= std::copysign(1.0, number);
  return (whole / unit) + 0.0;  // Never a negative zero.
}

std::int64_t round_integer(std::int64_t number, std::int64_t places, Rounding rounding) {
  const Decimal result = rounded({number, 0}, places, rounding);
  if (result.unscaled == 0) return 0;
  return static_cast<std::int64_t>(result.unscaled * power_of_ten(-result.scale));
}

/// Null digits make `round` null, but not `trunc`.
Term places_argument(const Call& call) {
  Term none = literal({std::int64_t{0}}, Kind::kBigint);
  if (call.arguments.size() < 2) return none;
  Term places = call.as(1, Kind::kBigint);
  if (call.name != "trunc") return places;
  return call_function(call.environment, "coalesce", {std::move(places), std::move(none)});
}

Term round_decimal(const Call& call, const Type& to, const Term& places, Rounding rounding) {
  const Term& number = call.arguments[0];
  return row_function(
      call, to, {number, places},
      [scale = number.type.scale, to, rounding](Int128 unscaled, std::int64_t kept) {
        const Decimal result = rounded({unscaled, scale}, kept, rounding);
        return rescale(result.unscaled, result.scale, to);
      });
}

/// Of any number but a decimal. The result has its type.
Term round_in_type(const Call& call, const Term& number, Rounding rounding) {
  const Kind kind = number.type.kind;
  if (kind == Kind::kVoid) return number;
  const bool is_integer = number.type.is_integer();
  const std::vector<Term> in = {
      cast(call.environment, number, is_integer ? Kind::kBigint : Kind::kDouble),
      places_argument(call)};
  const Term wide =
      is_integer ? row_function(call, Kind::kBigint, in,
                                [rounding](std::int64_t value, std::int64_t places) {
                                  return round_integer(value, places, rounding);
                                })
                 : row_function(call, Kind::kDouble, in, [=](double value, std::int64_t places) {
                     return rounding == Rounding::kDown && kind == Kind::kDouble
                                ? truncate_double(value, places)
                                : round_real(value, places, rounding);
                   });
  return cast(call.environment, wide, kind);
}

}  // namespace

Term round_number(const Call& call) {
  call.expect(1, 2);
  const Rounding rounding = call.name == "bround" ? Rounding::kHalfEven : Rounding::kHalfUp;
  const Term number = as_number(call, 0);
  const Type& from = number.type;
  if (from.kind != Kind::kDecimal) return round_in_type(call, number, rounding);

  const Value given =
      call.arguments.size() > 1 ? call.constant(1, Kind::kBigint) : Value{std::int64_t{0}};
  const std::int64_t places = given.is_null() ? 0 : given.integer();
  const auto scale = static_cast<int>(std::clamp<std::int64_t>(places, 0, kMaxPrecision));
  const int whole = from.precision - from.scale + (places < from.scale ? 1 : 0);
  return round_decimal(call, Type::decimal(std::min(whole + scale, kMaxPrecision), scale),
                       places_argument(call), rounding);
}

Term whole_number(const Call& call) {
  call.expect(1);
  const bool is_floor = call.name == "floor";
  const Type from = as_number(call, 0).type;
  if (from.kind == Kind::kDecimal) {
    const Type to = Type::decimal(std::min(from.precision - from.scale + 1, kMaxPrecision), 0);
    return round_decimal(call, to, places_argument(call),
                         is_floor ? Rounding::kFloor : Rounding::kCeiling);
  }
  return row_function(call, Kind::kBigint, {call.as(0, Kind::kDouble)}, [is_floor](double number) {
    return saturate(is_floor ? std::floor(number) : std::ceil(number));
  });
}

Term truncate_number(const Call& call) {
  call.expect(1, 2);
  const Term number = as_number(call, 0);
  if (number.type.kind != Kind::kDecimal) return round_in_type(call, number, Rounding::kDown);
  return round_decimal(call, Type::decimal(kMaxPrecision, kTruncatedScale), places_argument(call),
                       Rounding::kDown);
}

}  // namespace skep::query
