#include "query/functions/kernels.h"
#include "query/functions/rounding.h"
#include "query/functions/time/arguments.h"
#include "query/functions/time/days.h"
#include "query/functions/time/subjects.h"

namespace skep::query {

namespace {

bool takes(const Call& call, Kind kind) {
  call.expect(1);
  return call.arguments[0].type.kind == kind;
}

template <class Compute>
Term date_part(const Call& call, Compute compute) {
  call.expect(1);
  return row_function(call, Kind::kInt, {date_argument(call, 0)}, [compute](std::int32_t days) {
    return static_cast<std::int32_t>(compute(days));
  });
}

Term year(const Call& call) {
  if (takes(call, Kind::kYearMonth)) {
    return native_function(call, Kind::kInt, "(" + call.arguments[0].sql + " // 12)");
  }
  return date_part(call,
                   [](std::int64_t days) { return year_of_era(Civil::of_hybrid(days).year); });
}

Term quarter(const Call& call) {
  return date_part(call, [](std::int64_t days) { return (Civil::of(days).month + 2) / 3; });
}

Term month(const Call& call) {
  if (takes(call, Kind::kYearMonth)) {
    return native_function(call, Kind::kInt, "(" + call.arguments[0].sql + " % 12)");
  }
  return date_part(call, [](std::int64_t days) { return Civil::of_hybrid(days).month; });
}

Term day(const Call& call) {
  if (takes(call, Kind::kDayTime)) {
    return row_function(call, Kind::kInt, call.arguments, [](Int128 length) {
      return static_cast<std::int32_t>(length / kNanosPerDay);
    });
  }
  return date_part(call, [](std::int64_t days) { return Civil::of_hybrid(days).day; });
}

Term day_of_week(const Call& call) {
  return date_part(call, [](std::int64_t days) { return weekday(days) + 1; });
}

Term week_of_year(const Call& call) {
  return date_part(call, [](std::int64_t days) { return Week::iso(days).number; });
}

// A unit of `size` seconds, of which the next larger unit has `count`.
Term clock_part(const Call& call, std::int64_t size, std::int64_t count) {
  if (takes(call, Kind::kDayTime)) {
    return row_function(call, Kind::kInt, call.arguments, [size, count](Int128 length) {
      return static_cast<std::int32_t>(length / kNanosPerSecond / size % count);
    });
  }
  return row_function(
      call, Kind::kInt, {cast_time_argument(call, 0, Kind::kTimestamp)},
      [size, count](Int128 time) {
        return static_cast<std::int32_t>(floor_remainder(Moment::of(time).seconds, kSecondsPerDay) /
                                         size % count);
      });
}

// The first day of the month, quarter or year.
std::int64_t period_start(std::int64_t days, std::int64_t months) {
  const Civil civil = Civil::of(days);
  return Civil{civil.year, civil.month - (civil.month - 1) % months, 1}.days();
}

template <class Compute>
Term floor_by(const Call& call, Compute compute) {
  call.expect(1);
  return row_function(call, Kind::kTimestamp, {cast_time_argument(call, 0, Kind::kTimestamp)},
                      compute);
}

Term floor_months(const Call& call, std::int64_t months) {
  return floor_by(call,
                  [months](Int128 time) { return midnight(period_start(date_of(time), months)); });
}

Term floor_week(const Call& call) {
  return floor_by(call, [](Int128 time) { return midnight(week_start(date_of(time), kMonday)); });
}

Term floor_seconds(const Call& call, std::int64_t size) {
  return floor_by(call, [size](Int128 time) {
    return Moment{.seconds = floor_divide(Moment::of(time).seconds, size) * size}.timestamp();
  });
}

std::optional<std::int64_t> months_in(std::string_view unit) {
  if (unit == "MM" || unit == "MON" || unit == "MONTH") return 1;
  if (unit == "Q" || unit == "QUARTER") return 3;
  if (unit == "YY" || unit == "YYYY" || unit == "YEAR") return 12;
  return std::nullopt;
}

Term truncate(const Call& call) {
  call.expect(1, 2);
  if (call.arguments.size() == 1 || call.arguments[0].type.is_number())
    return truncate_number(call);
  return row_function(call, Kind::kString, {date_argument(call, 0), string_argument(call, 1)},
                      [](std::int32_t days, std::string_view unit) -> std::optional<std::string> {
                        const auto months = months_in(unit);
                        if (!months) return std::nullopt;
                        return date_text(period_start(days, *months));
                      });
}

}  // namespace

std::vector<Function> time_part_functions() {
  return {
      {"year", "year(date) - The year of a date, or the years of an interval.", year},
      {"quarter", "quarter(date) - The quarter of the year, from 1 to 4.", quarter},
      {"month", "month(date) - The month of a date, or the months of an interval.", month},
      {"day dayofmonth", "day(date) - The day of the month, or the days of an interval.", day},
      {"dayofweek", "dayofweek(date) - The day of the week, from 1 for Sunday.", day_of_week},
      {"weekofyear", "weekofyear(date) - The number of the week by ISO 8601.", week_of_year},
      {"hour", "hour(time) - The hour of a timestamp or an interval.",
       [](const Call& call) { return clock_part(call, 3600, 24); }},
      {"minute", "minute(time) - The minute of a timestamp or an interval.",
       [](const Call& call) { return clock_part(call, 60, 60); }},
      {"second", "second(time) - The second of a timestamp or an interval.",
       [](const Call& call) { return clock_part(call, 1, 60); }},
      {"floor_year", "floor_year(time) - The start of the year.",
       [](const Call& call) { return floor_months(call, 12); }},
      {"floor_quarter", "floor_quarter(time) - The start of the quarter.",
       [](const Call& call) { return floor_months(call, 3); }},
      {"floor_month", "floor_month(time) - The start of the month.",
       [](const Call& call) { return floor_months(call, 1); }},
      {"floor_week", "floor_week(time) - The start of the week, on Monday.", floor_week},
      {"floor_day", "floor_day(time) - The start of the day.",
       [](const Call& call) { return floor_seconds(call, kSecondsPerDay); }},
      {"floor_hour", "floor_hour(time) - The start of the hour.",
       [](const Call& call) { return floor_seconds(call, 3600); }},
      {"floor_minute", "floor_minute(time) - The start of the minute.",
       [](const Call& call) { return floor_seconds(call, 60); }},
      {"floor_second", "floor_second(time) - The start of the second.",
       [](const Call& call) { return floor_seconds(call, 1); }},
      {"trunc",
       "trunc(date, 'MM' | 'Q' | 'YYYY'), trunc(number[, places]) - The first day of the month, "
       "quarter or year, or the number cut to so many places.",
       truncate},
  };
}

}  // namespace skep::query
