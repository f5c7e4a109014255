#include "query/functions/decimals.h"

#include <absl/strings/str_cat.h>
#include <arrow/util/basic_decimal.h>

#include <algorithm>

#include "query/engine/sql_text.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/functions/tight_loops.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

/// DuckDB holds decimals of up to so many digits in 32 and in 64 bits.
constexpr int kInt32Digits = 9;
constexpr int kInt64Digits = 18;
constexpr int kLeastAdjustedScale = 6;

using Wide = arrow::BasicDecimal256;

/// `number` with `zeros` more digits, which must make no more than 76.
Wide widen(Int128 number, int zeros) {
  const arrow::BasicDecimal128 halves(static_cast<std::int64_t>(number >> 64U),
                                      static_cast<std::uint64_t>(number));
  return Wide(halves).IncreaseScaleBy(zeros);
}

/// Rounded half up to the scale of `to`, which is no more than `scale`.
std::optional<Int128> narrow(const Wide& number, int scale, const Type& to) {
  const Wide rounded = number.ReduceScaleBy(scale - to.scale);
  if (!rounded.FitsInPrecision(to.precision)) return std::nullopt;
  const auto words = rounded.little_endian_array();
  return (Int128{static_cast<std::int64_t>(words[1])} << 64U) | words[0];
}

Wide remainder_of(const Wide& left, const Wide& right) {
  Wide quotient;
  Wide remainder;
  left.Divide(right, &quotient, &remainder);
  return remainder;
}

/// One operation's scales. Each method takes unscaled operands, and needs 256 bits only when 128
/// overflow.
class Calculator {
 public:
  Calculator(const Type& left, const Type& right, Type result)
      : left_scale_(left.scale),
        right_scale_(right.scale),
        scale_(std::max(left.scale, right.scale)),
        left_unit_(power_of_ten(scale_ - left.scale)),
        right_unit_(power_of_ten(scale_ - right.scale)),
        limit_(power_of_ten(result.precision)),
        result_(std::move(result)) {}

  [[nodiscard]] std::optional<Int128> add(Int128 left, Int128 right) const {
    Int128 first = 0;
    Int128 second = 0;
    Int128 sum = 0;
    if (__builtin_mul_overflow(left, left_unit_, &first) ||
        __builtin_mul_overflow(right, right_unit_, &second) ||
        __builtin_add_overflow(first, second, &sum)) {
      return narrow(widen(left, scale_ - left_scale_) + widen(right, scale_ - right_scale_), scale_,
                    result_);
    }
    return fit(sum, scale_);
  }

  [[nodiscard]] std::optional<Int128> multiply(Int128 left, Int128 right) const {
    Int128 product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
      return narrow(widen(left, 0) * widen(right, 0), left_scale_ + right_scale_, result_);
    }
    return fit(product, left_scale_ + right_scale_);
  }

  [[nodiscard]] std::optional<Int128> divide(Int128 left, Int128 right) const {
    if (right == 0) return std::nullopt;
    if (left == 0) return 0;
    const int zeros = result_.scale + right_scale_ - left_scale_;
    // One digit more than the result has, to round by.
    if (zeros >= 0 && count_digits(left) + zeros < kMaxPrecision) {
      return fit(left * power_of_ten(zeros + 1) / right, result_.scale + 1);
    }
    if (count_digits(left) + zeros > 2 * kMaxPrecision) return std::nullopt;
    const Wide divisor = widen(right, std::max(-zeros, 0));
    Wide quotient;
    Wide remainder;
    widen(left, std::max(zeros, 0)).Divide(divisor, &quotient, &remainder);
    if (Wide::Abs(remainder + remainder) >= Wide::Abs(divisor)) {
      quotient += Wide((left < 0) == (right < 0) ? 1 : -1);
    }
    return narrow(quotient, result_.scale, result_);
  }

  /// With the sign of `left`, or for a modulo that of `right`.
  [[nodiscard]] std::optional<Int128> remainder(Int128 left, Int128 right, bool is_modulo) const {
    if (right == 0) return std::nullopt;
    const Wide divisor = widen(right, scale_ - right_scale_);
    Wide rest = remainder_of(widen(left, scale_ - left_scale_), divisor);
    if (is_modulo) rest = remainder_of(rest + divisor, divisor);
    return narrow(rest, scale_, result_);
  }

 private:
  [[nodiscard]] std::optional<Int128> fit(Int128 number, int scale) const {
    if (scale != result_.scale) return narrow_scale(number, scale);
    return number < limit_ && number > -limit_ ? std::optional(number) : std::nullopt;
  }

  [[nodiscard]] std::optional<Int128> narrow_scale(Int128 number, int scale) const {
    if (number < power_of_ten(kMaxPrecision) && number > -power_of_ten(kMaxPrecision)) {
      return rescale(number, scale, result_);
    }
    return narrow(widen(number, 0), scale, result_);
  }

  int left_scale_;
  int right_scale_;
  int scale_;
  Int128 left_unit_;
  Int128 right_unit_;
  Int128 limit_;
  Type result_;
};

/// Beyond 38 digits Hive gives up the fraction, but not its first six digits.
Type adjusted(int whole, int scale) {
  if (whole + scale <= kMaxPrecision) return Type::decimal(std::max(whole + scale, 1), scale);
  return Type::decimal(kMaxPrecision,
                       std::max(kMaxPrecision - whole, std::min(scale, kLeastAdjustedScale)));
}

Type result_type(Operation operation, const Type& left, const Type& right) {
  const int left_whole = left.precision - left.scale;
  const int right_whole = right.precision - right.scale;
  const int scale = std::max(left.scale, right.scale);
  switch (operation) {
    case Operation::kMultiply:
      return adjusted(left_whole + right_whole + 1, left.scale + right.scale);
    case Operation::kDivide:
      return adjusted(left_whole + right.scale,
                      std::max(kLeastAdjustedScale, left.scale + right.precision + 1));
    case Operation::kRemainder:
      return adjusted(std::min(left_whole, right_whole), scale);
    case Operation::kModulo:
      return Type::decimal(std::min(std::max(left_whole, right_whole) + scale, kMaxPrecision),
                           scale);
    default:
      return adjusted(std::max(left_whole, right_whole) + 1, scale);
  }
}

Term literal_by_digits(Decimal number) {
  number = number.trimmed();
  return literal(
      {number.unscaled},
      Type::decimal(std::max(count_digits(number.unscaled), number.scale), number.scale));
}

/// A constant has the type of its digits, whatever it was declared as.
Term operand(Environment& environment, const Term& term) {
  const Value value = environment.execution.constant(term).value_or(Value{});
  if (value.is_null()) return cast(environment, term, decimal_type(term.type));
  return literal_by_digits(
      {term.type.is_integer() ? value.integer() : value.wide(), term.type.scale});
}

/// DuckDB's own arithmetic, for results that fit in 64 bits. Its sum has one digit more than its
/// operands.
Term native_sum(const Call& call, const Type& type, const std::vector<Term>& operands) {
  const Type aligned = Type::decimal(type.precision - 1, type.scale);
  const std::string sql =
      absl::StrCat(cast(call.environment, operands[0], aligned).sql, " ", call.name, " ",
                   cast(call.environment, operands[1], aligned).sql);
  return native_function(call, type, sql_cast(sql, type));
}

/// One that cannot overflow, of operands that fit in 64 bits.
Term small_product(const Call& call, const Type& type, std::vector<Term> operands) {
  if (type.precision <= kInt64Digits) {
    return native_function(call, type, sql_cast(operands[0].sql + " * " + operands[1].sql, type));
  }
  for (Term& term : operands) {
    if (term.type.precision > kInt32Digits) continue;
    term = cast(call.environment, term, Type::decimal(kInt64Digits, term.type.scale));
  }
  return total_function<std::int64_t>(
      call, type, operands,
      [](std::int64_t left, std::int64_t right) { return Int128{left} * right; });
}

}  // namespace

Term decimal_arithmetic(const Call& call, Operation operation) {
  const std::vector<Term> in = {operand(call.environment, call.arguments[0]),
                                operand(call.environment, call.arguments[1])};
  const Type type = result_type(operation, in[0].type, in[1].type);
  const Calculator calculator(in[0].type, in[1].type, type);
  switch (operation) {
    case Operation::kAdd:
    case Operation::kSubtract: {
      if (type.precision <= kInt64Digits) return native_sum(call, type, in);
      const bool is_add = operation == Operation::kAdd;
      return row_function(call, type, in,
                          [=](Int128 a, Int128 b) { return calculator.add(a, is_add ? b : -b); });
    }
    case Operation::kMultiply:
      if (std::max(in[0].type.precision, in[1].type.precision) <= kInt64Digits) {
        return small_product(call, type, in);
      }
      return row_function(call, type, in,
                          [=](Int128 a, Int128 b) { return calculator.multiply(a, b); });
    case Operation::kDivide:
      return row_function(call, type, in,
                          [=](Int128 a, Int128 b) { return calculator.divide(a, b); });
    default:
      return row_function(call, type, in, [=](Int128 a, Int128 b) {
        return calculator.remainder(a, b, operation == Operation::kModulo);
      });
  }
}

Term decimal_literal(std::string_view text) {
  for (int scale = kMaxPrecision; scale >= 0; --scale) {
    if (const auto unscaled = read_decimal(text, Type::decimal(kMaxPrecision, scale))) {
      return literal_by_digits({*unscaled, scale});
    }
  }
  return literal({}, Kind::kVoid);
}

}  // namespace skep::query
