#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <mutex>
#include <numbers>
#include <tuple>

#include "base/error.h"
#include "query/functions/arithmetic.h"
#include "query/functions/coercion.h"
#include "query/functions/digits.h"
#include "query/functions/java_random.h"
#include "query/functions/kernels.h"
#include "query/functions/rounding.h"
#include "query/value/convert.h"
#include "query/value/order.h"

namespace skep::query {
namespace {

using Real = std::optional<double>;

Term of_double(const Call& call, Real (*compute)(double)) {
  call.expect(1);
  return row_function(call, Kind::kDouble, {call.as(0, Kind::kDouble)},
                      [compute](double number) { return compute(number); });
}

Term of_doubles(const Call& call, Real (*compute)(double, double)) {
  call.expect(2);
  return row_function(call, Kind::kDouble, {call.as(0, Kind::kDouble), call.as(1, Kind::kDouble)},
                      [compute](double first, double second) { return compute(first, second); });
}

template <Real (*kCompute)(double)>
Term unary(const Call& call) {
  return of_double(call, kCompute);
}

Real unless(bool is_undefined, double result) { return is_undefined ? Real() : result; }

Real square_root(double x) { return unless(x < 0, std::sqrt(x)); }
/// The C library's own misses some exact cubes.
Real cube_root(double x) { return static_cast<double>(std::cbrt(static_cast<long double>(x))); }
Real exponential(double x) { return std::exp(x); }
Real natural_log(double x) { return unless(x <= 0, std::log(x)); }
Real binary_log(double x) { return unless(x <= 0, std::log(x) / std::numbers::ln2); }
Real decimal_log(double x) { return unless(x <= 0, std::log10(x)); }
Real sine(double x) { return std::sin(x); }
Real cosine(double x) { return std::cos(x); }
Real tangent(double x) { return std::tan(x); }
Real arc_sine(double x) { return unless(std::abs(x) > 1, std::asin(x)); }
Real arc_cosine(double x) { return unless(std::abs(x) > 1, std::acos(x)); }
Real arc_tangent(double x) { return std::atan(x); }
Real degrees(double x) { return x * 180 / std::numbers::pi; }
Real radians(double x) { return x / 180 * std::numbers::pi; }

Term logarithm(const Call& call) {
  call.expect(1, 2);
  if (call.arguments.size() == 1) return of_double(call, natural_log);
  return of_doubles(call, [](double base, double x) {
    return unless(base <= 1 || x <= 0, std::log(x) / std::log(base));
  });
}

Term power(const Call& call) {
  return of_doubles(call, [](double base, double exponent) -> Real {
    // C makes this one 1, and Java does not.
    if (std::abs(base) == 1 && !std::isfinite(exponent)) return std::nan("");
    return std::pow(base, exponent);
  });
}

Term fixed_number(const Call& call, double number) {
  call.expect(0);
  return literal({number}, Kind::kDouble);
}

template <class T>
Term integer_magnitude(const Call& call, Kind kind) {
  return row_function(call, kind, {call.as(0, kind)}, [](T number) {
    return number < 0 ? static_cast<T>(-static_cast<std::make_unsigned_t<T>>(number)) : number;
  });
}

Term magnitude(const Call& call) {
  call.expect(1);
  const Type type = as_number(call, 0).type;
  if (type.kind == Kind::kBigint) return integer_magnitude<std::int64_t>(call, Kind::kBigint);
  if (type.is_integer()) return integer_magnitude<std::int32_t>(call, Kind::kInt);
  const Term number = type.kind == Kind::kDecimal ? call.arguments[0] : call.as(0, Kind::kDouble);
  return native_function(call, number.type, "abs(" + number.sql + ")");
}

template <class T>
std::int32_t sign_of(T number) {
  if (number == 0) return 0;
  return number > 0 ? 1 : -1;
}

Term sign(const Call& call) {
  call.expect(1);
  if (call.arguments[0].type.kind != Kind::kDecimal) {
    return of_double(call, [](double number) -> Real { return sign_of(number); });
  }
  return row_function(call, Kind::kInt, call.arguments,
                      [](Int128 number) { return sign_of(number); });
}

Term factorial(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kBigint, {call.as(0, Kind::kInt)},
                      [](std::int32_t number) -> std::optional<std::int64_t> {
                        if (number < 0 || number > 20) return std::nullopt;
                        std::int64_t product = 1;
                        for (; number > 1; --number) product *= number;
                        return product;
                      });
}

/// One sequence for all threads, from the seed in the first row.
class SeededRandom {
 public:
  void fill(const Column& seeds, Column& out, size_t rows) {
    const std::scoped_lock lock(mutex_);
    for (size_t row = 0; row < rows; ++row) {
      if (!random_) random_.emplace(seeds.is_null(0) ? 0 : seeds.get<std::uint64_t>(0));
      out.set<double>(row, random_->next_double());
    }
  }

 private:
  std::mutex mutex_;
  std::optional<JavaRandom> random_;
};

Term random_number(const Call& call) {
  call.expect(0, 1);
  if (call.arguments.empty()) return {.type = Kind::kDouble, .sql = "random()"};
  const std::vector<Term> seed = {call.as(0, Kind::kBigint)};
  return call.environment.execution.call(
      call.name, Kind::kDouble, seed,
      [random = std::make_shared<SeededRandom>()](std::span<const Column> in, Column& out,
                                                  size_t rows) { random->fill(in[0], out, rows); },
      true);
}

/// The type in which the terms compare.
Type compared_as(std::span<const Term> terms) {
  Type type;
  for (const Term& term : terms) type = comparison_type(type, term.type).value_or(Kind::kDouble);
  return type;
}

/// Text that does not convert is passed over if it comes first, and makes the result null if not.
Term extreme(const Call& call) {
  call.expect(2, std::numeric_limits<size_t>::max());
  const Type type = compared_as(call.arguments);
  std::vector<Type> given;
  for (const Term& term : call.arguments) {
    if (!can_convert(term.type, type)) call.wrong_type(given.size(), type.name());
    given.push_back(term.type);
  }
  const int wanted = call.name == "least" ? -1 : 1;
  return value_function(call, type, call.arguments, [=](const Value::List& values) {
    Value best;
    for (size_t i = 0; i < values.size(); ++i) {
      Value next = convert(values[i], given[i], type);
      if (values[i].is_null() || (next.is_null() && !best.is_null())) return Value{};
      if (best.is_null() || sign_of(compare(next, best, type)) == wanted) best = std::move(next);
    }
    return best;
  });
}

template <class T>
std::optional<std::int32_t> bucket_of(T number, T first, T last, std::int32_t buckets) {
  if (buckets <= 0) fail(ErrorKind::kInvalidInput, "width_bucket needs at least one bucket");
  if (first == last) fail(ErrorKind::kInvalidInput, "the bounds of width_bucket must differ");
  const bool ascends = first < last;
  if (!ascends) std::tie(number, first, last) = std::tuple(-number, -first, -last);
  if (number < first) return 0;
  if (number >= last) return static_cast<std::int32_t>(std::int64_t{buckets} + 1);
  if constexpr (std::is_floating_point_v<T>) {
    const T place = (static_cast<T>(buckets) * (number - first) / (last - first)) + 1;
    return static_cast<std::int32_t>(convert({double{place}}, Kind::kDouble, Kind::kInt).integer());
  } else {
    T span = 0;
    if (__builtin_sub_overflow(last, first, &span) ||
        __builtin_mul_overflow(span, buckets, &span)) {
      fail(ErrorKind::kUnsupported, "the bounds of width_bucket have too many digits");
    }
    return static_cast<std::int32_t>((buckets * (number - first) / (last - first)) + 1);
  }
}

template <class T>
Term buckets_of(const Call& call, const std::vector<Term>& in) {
  return row_function(call, Kind::kInt, in, [](T number, T first, T last, std::int32_t buckets) {
    return bucket_of(number, first, last, buckets);
  });
}

Term width_bucket(const Call& call) {
  call.expect(4);
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (as_number(call, i).type != call.arguments[i].type) call.wrong_type(i, "a number");
  }
  std::vector<Term> in(call.arguments.begin(), call.arguments.end() - 1);
  const Type common = compared_as(in);
  const Type type = common.kind == Kind::kVoid ? Kind::kDouble : decimal_type(common);
  for (Term& term : in) term = cast(call.environment, term, type);
  in.push_back(cast(call.environment, call.arguments[3], Kind::kInt));
  if (type.kind == Kind::kDecimal) return buckets_of<Int128>(call, in);
  return type.kind == Kind::kFloat ? buckets_of<float>(call, in) : buckets_of<double>(call, in);
}

}  // namespace

std::vector<Function> math_functions() {
  return {
      {"round", "round(x[, digits]) - x rounded, with halves away from zero", round_number},
      {"bround", "bround(x[, digits]) - x rounded, with halves to the even digit", round_number},
      {"floor", "floor(x) - The greatest whole number that is at most x", whole_number},
      {"ceil ceiling", "ceil(x) - The least whole number that is at least x", whole_number},
      {"abs", "abs(x) - x without its sign", magnitude},
      {"sign", "sign(x) - -1, 0 or 1", sign},
      {"sqrt", "sqrt(x) - The square root", unary<square_root>},
      {"cbrt", "cbrt(x) - The cube root", unary<cube_root>},
      {"power pow", "power(x, y) - x to the power of y", power},
      {"exp", "exp(x) - e to the power of x", unary<exponential>},
      {"ln", "ln(x) - The natural logarithm", unary<natural_log>},
      {"log", "log([base, ]x) - The logarithm, by default the natural one", logarithm},
      {"log2", "log2(x) - The logarithm to base 2", unary<binary_log>},
      {"log10", "log10(x) - The logarithm to base 10", unary<decimal_log>},
      {"sin", "sin(radians) - The sine", unary<sine>},
      {"cos", "cos(radians) - The cosine", unary<cosine>},
      {"tan", "tan(radians) - The tangent", unary<tangent>},
      {"asin", "asin(x) - The arc sine, in radians", unary<arc_sine>},
      {"acos", "acos(x) - The arc cosine, in radians", unary<arc_cosine>},
      {"atan", "atan(x) - The arc tangent, in radians", unary<arc_tangent>},
      {"degrees", "degrees(radians) - The angle in degrees", unary<degrees>},
      {"radians", "radians(degrees) - The angle in radians", unary<radians>},
      {"pi", "pi() - The number pi",
       [](const Call& call) { return fixed_number(call, std::numbers::pi); }},
      {"e", "e() - The number e",
       [](const Call& call) { return fixed_number(call, std::numbers::e); }},
      {"factorial", "factorial(n) - The product of 1 to n, for n from 0 to 20", factorial},
      {"rand", "rand([seed]) - A random number from 0 up to 1", random_number,
       Function::Role::kVolatile},
      {"greatest", "greatest(a, b, ...) - The greatest, or NULL if any is NULL", extreme},
      {"least", "least(a, b, ...) - The least, or NULL if any is NULL", extreme},
      {"width_bucket", "width_bucket(x, first, last, n) - Which of n equal ranges x is in",
       width_bucket},
      {"bin", "bin(n) - The binary digits of n", binary_digits},
      {"hex", "hex(x) - The hexadecimal digits of an integer, or of bytes", hex_digits},
      {"unhex", "unhex(text) - The bytes that hexadecimal digits stand for", bytes_of_hex},
      {"conv", "conv(digits, from, to) - The number in another base", convert_base},
      {"shiftleft", "shiftleft(n, count) - The bits of n moved left", shift_bits},
      {"shiftright", "shiftright(n, count) - The bits of n moved right, keeping its sign",
       shift_bits},
      {"shiftrightunsigned", "shiftrightunsigned(n, count) - The bits of n moved right",
       shift_bits},
  };
}

}  // namespace skep::query
