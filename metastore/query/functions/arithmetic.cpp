#include "query/functions/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/functions/tight_loops.h"
#include "query/functions/time/arithmetic.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

bool is_about_time(const Call& call) {
  return std::ranges::any_of(call.arguments, [](const Term& term) {
    return term.type.kind >= Kind::kDate && term.type.kind <= Kind::kDayTime;
  });
}

/// Unsigned arithmetic wraps as Java's does.
template <class T, class Operator>
T wrapped(T left, T right, Operator apply) {
  return static_cast<T>(apply(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right)));
}

template <class T>
T remainder_of(T left, T right) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fmod(left, right);
  } else {
    return right == -1 ? T{0} : static_cast<T>(left % right);  // The least integer would trap.
  }
}

template <class T>
Term remainder(const Call& call, const std::vector<Term>& in, bool is_modulo) {
  return row_function(call, in[0].type, in, [is_modulo](T left, T right) -> std::optional<T> {
    if (right == 0) return std::nullopt;
    const T rest = remainder_of(left, right);
    if (!is_modulo) return rest;
    if constexpr (std::is_floating_point_v<T>) {
      return remainder_of<T>(rest + right, right);
    } else {
      using Promoted = decltype(rest + right);
      return static_cast<T>(
          remainder_of<Promoted>(wrapped<Promoted>(rest, right, std::plus()), right));
    }
  });
}

template <class T>
Term integer_arithmetic(const Call& call, const std::vector<Term>& in, Operation operation) {
  const auto wrapping = [&](auto apply) {
    return total_function<T>(call, in[0].type, in,
                             [apply](T left, T right) { return wrapped(left, right, apply); });
  };
  switch (operation) {
    case Operation::kAdd:
      return wrapping(std::plus());
    case Operation::kSubtract:
      return wrapping(std::minus());
    case Operation::kMultiply:
      return wrapping(std::multiplies());
    default:
      return remainder<T>(call, in, operation == Operation::kModulo);
  }
}

Term floating_arithmetic(const Call& call, const std::vector<Term>& in, Operation operation) {
  const Type& type = in[0].type;
  if (operation == Operation::kDivide) {
    return row_function(call, type, in, [](double left, double right) {
      return right == 0 ? std::nullopt : std::optional(left / right);
    });
  }
  if (operation < Operation::kDivide) {
    return native_function(call, type,
                           absl::StrCat("(", in[0].sql, " ", call.name, " ", in[1].sql, ")"));
  }
  const bool is_modulo = operation == Operation::kModulo;
  return type.kind == Kind::kFloat ? remainder<float>(call, in, is_modulo)
                                   : remainder<double>(call, in, is_modulo);
}

Kind result_kind(Kind left, Kind right, Operation operation) {
  const Kind wider = std::max(left, right);
  const bool has_null = std::min(left, right) == Kind::kVoid;
  if (wider == Kind::kDecimal) return has_null ? Kind::kDouble : wider;
  return operation == Operation::kDivide || wider == Kind::kVoid ? Kind::kDouble : wider;
}

Value negated(const Value& value, const Type& type) {
  if (value.is_null()) return value;
  if (type.is_floating()) return {-value.real()};
  if (type.kind == Kind::kDecimal) return {-value.wide()};
  return {wrap_integer(wrapped<std::int64_t>(0, value.integer(), std::minus()), type.kind)};
}

}  // namespace

Term as_number(const Call& call, size_t index) {
  const Term& term = call.arguments.at(index);
  if (term.type.is_text()) return call.as(index, Kind::kDouble);
  if (!term.type.is_number() && term.type.kind != Kind::kVoid) call.wrong_type(index, "a number");
  return term;
}

Term arithmetic(const Call& call, Operation operation) {
  call.expect(2);
  if (operation <= Operation::kSubtract && is_about_time(call)) return time_arithmetic(call);
  std::vector<Term> in = {as_number(call, 0), as_number(call, 1)};
  const Type type = result_kind(in[0].type.kind, in[1].type.kind, operation);
  if (type.kind == Kind::kDecimal) return decimal_arithmetic(call, operation);
  for (Term& term : in) term = cast(call.environment, term, type);
  if (type.is_floating()) return floating_arithmetic(call, in, operation);
  return with_integer_type(type.kind, [&](auto zero) {
    return integer_arithmetic<decltype(zero)>(call, in, operation);
  });
}

Term integer_division(const Call& call) {
  call.expect(2);
  return row_function(call, Kind::kBigint, {call.as(0, Kind::kBigint), call.as(1, Kind::kBigint)},
                      [](std::int64_t left, std::int64_t right) {
                        if (right == 0) fail(ErrorKind::kInvalidInput, "DIV by zero");
                        return right == -1 ? wrapped(left, right, std::multiplies()) : left / right;
                      });
}

Term signed_number(const Call& call) {
  call.expect(1);
  if (is_about_time(call)) return time_arithmetic(call);
  const Term number = as_number(call, 0);
  const Type& type = number.type;
  if (call.name == "positive" || type.kind == Kind::kVoid) return call.arguments[0];
  if (number.value) return literal(negated(*number.value, type), type);
  if (!type.is_integer()) return native_function(call, type, "(- " + number.sql + ")");
  return call_function(call.environment, "-", {literal({std::int64_t{0}}, type), number});
}

}  // namespace skep::query
