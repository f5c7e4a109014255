#include "query/functions/time/arithmetic.h"

#include <absl/strings/numbers.h>

#include <array>
#include <limits>

#include "base/error.h"
#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/functions/time/days.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

bool is_point(Kind kind) { return kind == Kind::kDate || kind == Kind::kTimestamp; }

Term sign_interval(const Call& call) {
  const Term& operand = call.arguments[0];
  if (is_point(operand.type.kind)) call.wrong_type(0, "a number or an interval");
  if (call.name == "+" || call.name == "positive") return operand;
  if (operand.type.kind == Kind::kDayTime) {
    return native_function(call, Kind::kDayTime, absl::StrCat("(- ", operand.sql, ")"));
  }
  return row_function(call, Kind::kYearMonth, {operand}, [](std::int32_t months) {
    return static_cast<std::int32_t>(-std::int64_t{months});
  });
}

Term shift_by_months(const Call& call, const Term& start, const Term& months, std::int64_t sign) {
  if (start.type.kind == Kind::kYearMonth) {
    return row_function(call, Kind::kYearMonth, {start, months},
                        [sign](std::int32_t left, std::int32_t right) {
                          return static_cast<std::int32_t>(left + sign * right);
                        });
  }
  if (start.type.kind == Kind::kDate) {
    return row_function(call, Kind::kDate, {start, months},
                        [sign](std::int32_t days, std::int32_t count) {
                          return static_cast<std::int32_t>(plus_months(days, sign * count));
                        });
  }
  return row_function(call, Kind::kTimestamp, {start, months},
                      [sign](Int128 timestamp, std::int32_t count) {
                        const std::int32_t days = date_of(timestamp);
                        return timestamp + midnight(plus_months(days, sign * count) - days);
                      });
}

// In a difference Hive rounds the milliseconds toward zero, so that a time before 1970 that has
// some counts as a second later.
Int128 as_subtracted(Int128 timestamp) {
  const bool gains_second = timestamp < 0 && Moment::of(timestamp).nanos >= 1'000'000;
  return gains_second ? timestamp + kNanosPerSecond : timestamp;
}

struct Unit {
  std::string_view name;
  Kind kind;
  std::int64_t size;  ///< In months or nanoseconds.
};

constexpr auto kUnits = std::to_array<Unit>({{"year", Kind::kYearMonth, 12},
                                             {"month", Kind::kYearMonth, 1},
                                             {"day", Kind::kDayTime, kNanosPerDay},
                                             {"hour", Kind::kDayTime, 3600 * kNanosPerSecond},
                                             {"minute", Kind::kDayTime, 60 * kNanosPerSecond},
                                             {"second", Kind::kDayTime, kNanosPerSecond}});

// Only seconds may have a fraction.
Int128 interval_length(std::string_view amount, const Unit& unit) {
  if (unit.name == "second") {
    constexpr std::int64_t kMostSeconds = std::numeric_limits<std::int32_t>::max();
    const auto fine = read_decimal(amount, Type::decimal(kMaxPrecision, 27));
    const Int128 nanos = fine.value_or(0) / power_of_ten(18);
    if (fine && std::max(nanos, -nanos) / kNanosPerSecond <= kMostSeconds) return nanos;
  } else if (std::int32_t count = 0; absl::SimpleAtoi(amount, &count)) {
    return Int128{count} * unit.size;
  }
  fail(ErrorKind::kInvalidInput, "'", amount, "' is not a number of ", unit.name,
       "s for an interval");
}

}  // namespace

Term time_arithmetic(const Call& call) {
  if (call.arguments.size() == 1) return sign_interval(call);
  call.expect(2);
  const bool is_minus = call.name == "-";
  const bool is_reversed = !is_minus && is_point(call.arguments[1].type.kind);
  const Term& left = call.arguments[is_reversed ? 1 : 0];
  const Term& right = call.arguments[is_reversed ? 0 : 1];
  const Kind start = left.type.kind;
  const Kind step = right.type.kind;
  const auto timestamp = [&call](const Term& term) {
    return cast(call.environment, term, Kind::kTimestamp);
  };

  if (step == Kind::kYearMonth && (is_point(start) || start == step)) {
    return shift_by_months(call, left, right, is_minus ? -1 : 1);
  }
  if (step == Kind::kDayTime && (is_point(start) || start == step)) {
    const Term nanos = start == step ? left : timestamp(left);
    return native_function(call, nanos.type,
                           absl::StrCat("(", nanos.sql, " ", call.name, " ", right.sql, ")"));
  }
  if (is_minus && is_point(start) && is_point(step)) {
    return row_function(
        call, Kind::kDayTime, {timestamp(left), timestamp(right)},
        [](Int128 to, Int128 from) { return as_subtracted(to) - as_subtracted(from); });
  }
  fail(ErrorKind::kInvalidInput, call.name, " does not take ", call.arguments[0].type.name(),
       " and ", call.arguments[1].type.name());
}

Term make_interval(const Call& call) {
  call.expect(2);
  const Value name = call.constant(0, Kind::kString);
  const auto* const unit =
      std::ranges::find(kUnits, name.is_null() ? "" : name.text(), &Unit::name);
  if (unit == kUnits.end()) call.wrong_type(0, "a unit from year to second");
  const Type& type = call.arguments[1].type;
  if (!type.is_text() && !type.is_integer() && type.kind != Kind::kDecimal) {
    call.wrong_type(1, "a string, an integer or a decimal");
  }
  const std::vector<Term> arguments = {call.as_text(0), call.as_text(1)};
  if (unit->kind == Kind::kDayTime) {
    return row_function(call, Kind::kDayTime, arguments,
                        [unit](std::string_view, std::string_view amount) {
                          return interval_length(amount, *unit);
                        });
  }
  return row_function(call, Kind::kYearMonth, arguments,
                      [unit](std::string_view, std::string_view amount) {
                        return static_cast<std::int32_t>(interval_length(amount, *unit));
                      });
}

}  // namespace skep::query
