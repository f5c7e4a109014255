#include <absl/strings/match.h>

#include <cmath>

#include "query/functions/coercion.h"
#include "query/functions/kernels.h"
#include "query/functions/time/arguments.h"
#include "query/functions/time/arithmetic.h"
#include "query/functions/time/days.h"
#include "query/functions/time/subjects.h"

namespace skep::query {
namespace {

Term to_date(const Call& call) {
  call.expect(1);
  return date_argument(call, 0);
}

Term add_days(const Call& call, std::int64_t sign) {
  call.expect(2);
  return row_function(call, Kind::kDate, {date_argument(call, 0), int_argument(call, 1)},
                      [sign](std::int32_t days, std::int32_t count) {
                        return static_cast<std::int32_t>(days + sign * count);
                      });
}

Term days_between(const Call& call) {
  call.expect(2);
  return row_function(
      call, Kind::kInt,
      {cast_time_argument(call, 0, Kind::kDate), cast_time_argument(call, 1, Kind::kDate)},
      [](std::int32_t to, std::int32_t from) {
        return static_cast<std::int32_t>(std::int64_t{to} - from);
      });
}

// The part of a month is counted as if each had 31 days.
double count_months(Int128 to, Int128 from, bool is_rounded) {
  const std::int32_t to_day = date_of(to);
  const std::int32_t from_day = date_of(from);
  const Civil end = Civil::of_hybrid(to_day);
  const Civil start = Civil::of_hybrid(from_day);
  const auto whole = static_cast<double>((end.year - start.year) * 12 + end.month - start.month);
  if (end.day == start.day || (to_day == month_end(to_day) && from_day == month_end(from_day))) {
    return whole;
  }
  const std::int64_t seconds = Moment::of(to - midnight(to_day - end.day)).seconds -
                               Moment::of(from - midnight(from_day - start.day)).seconds;
  const double months = whole + static_cast<double>(seconds) / (31.0 * kSecondsPerDay);
  // The zero takes the sign off a negative zero.
  return is_rounded ? std::round(months * 1e8) / 1e8 + 0.0 : months;
}

Term months_between(const Call& call) {
  call.expect(2, 3);
  const Value is_rounded =
      call.arguments.size() == 3 ? call.constant(2, Kind::kBoolean) : Value{true};
  return row_function(
      call, Kind::kDouble,
      {cast_time_argument(call, 0, Kind::kTimestamp), cast_time_argument(call, 1, Kind::kTimestamp),
       literal(is_rounded, Kind::kBoolean)},
      [](Int128 to, Int128 from, bool rounds) { return count_months(to, from, rounds); });
}

Term last_day(const Call& call) {
  call.expect(1);
  return row_function(call, Kind::kString, {date_argument(call, 0)}, [](std::int32_t days) {
    const Civil civil = Civil::of(days);
    return date_text(Civil{civil.year, civil.month + 1, 0}.days());
  });
}

Term next_day(const Call& call) {
  call.expect(2);
  return row_function(
      call, Kind::kString, {date_argument(call, 0), string_argument(call, 1)},
      [](std::int32_t days, std::string_view name) -> std::optional<std::string> {
        const bool is_short = name.size() == 2 || name.size() == 3;
        const auto* const found = std::ranges::find_if(kWeekdayNames, [&](std::string_view full) {
          return absl::EqualsIgnoreCase(is_short ? full.substr(0, name.size()) : full, name);
        });
        if (found == kWeekdayNames.end()) return std::nullopt;
        return date_text(week_start(days, found - kWeekdayNames.begin()) + 7);
      });
}

// As Java's `TimeZone.getTimeZone`: what it does not know is UTC, and that includes an offset that
// does not start with GMT. The result lasts until the thread's next call.
const TimeZone& zone_or_utc(std::string_view name) {
  thread_local std::string latest;
  thread_local TimeZone zone;
  if (name != latest) {
    const bool is_unknown = name.starts_with('+') || name.starts_with('-') ||
                            name.starts_with("UT") || absl::EqualsIgnoreCase(name, "LOCAL");
    zone = is_unknown ? TimeZone() : TimeZone::find(name).value_or(TimeZone());
    latest = name;
  }
  return zone;
}

Term change_zone(const Call& call, Int128 (TimeZone::*change)(Int128) const) {
  call.expect(2);
  return row_function(
      call, Kind::kTimestamp,
      {cast(call.environment, call.arguments[0], Kind::kTimestamp), call.as_text(1)},
      [change](Int128 time, std::string_view zone) { return (zone_or_utc(zone).*change)(time); });
}

// Hive's clock has milliseconds.
Int128 local_now(const Call& call) {
  call.expect(0);
  const Int128 now = call.environment.now;
  return call.environment.zone.from_utc(now - now % 1'000'000);
}

Term hybrid_calendar(const Call& call) {
  call.expect(1);
  const Kind kind = call.arguments[0].type.kind;
  if (kind == Kind::kDate) {
    return row_function(call, kind, call.arguments,
                        [](std::int32_t days) { return from_hybrid_days(days); });
  }
  if (kind != Kind::kTimestamp) call.wrong_type(0, "a date or a timestamp");
  return row_function(call, kind, call.arguments,
                      [](Int128 time) { return from_hybrid_timestamp(time); });
}

}  // namespace

std::vector<Function> time_functions() {
  std::vector<Function> functions = {
      {"to_date", "to_date(time) - The date of a timestamp or a string.", to_date},
      {"date_add", "date_add(date, days) - The date so many days later.",
       [](const Call& call) { return add_days(call, 1); }},
      {"date_sub", "date_sub(date, days) - The date so many days earlier.",
       [](const Call& call) { return add_days(call, -1); }},
      {"datediff", "datediff(end, start) - The days from start to end.", days_between},
      {"months_between",
       "months_between(end, start[, round]) - The months from start to end, to eight places "
       "unless round is false.",
       months_between},
      {"last_day", "last_day(date) - The last day of the month.", last_day},
      {"next_day", "next_day(date, weekday) - The first later day with a name such as 'TU'.",
       next_day},
      {"from_utc_timestamp", "from_utc_timestamp(time, zone) - A time in UTC as one in the zone.",
       [](const Call& call) { return change_zone(call, &TimeZone::from_utc); }},
      {"to_utc_timestamp", "to_utc_timestamp(time, zone) - A time in the zone as one in UTC.",
       [](const Call& call) { return change_zone(call, &TimeZone::to_utc); }},
      {"current_date", "current_date() - The date at the start of the statement.",
       [](const Call& call) {
         return literal({std::int64_t{date_of(local_now(call))}}, Kind::kDate);
       }},
      {"current_timestamp", "current_timestamp() - The time at the start of the statement.",
       [](const Call& call) { return literal({local_now(call)}, Kind::kTimestamp); }},
      {"datetime_legacy_hybrid_calendar",
       "datetime_legacy_hybrid_calendar(time) - The same day by its name in the calendar that is "
       "Julian before October 1582.",
       hybrid_calendar},
      {"internal_interval", "internal_interval(unit, amount) - The same as INTERVAL (amount) unit.",
       make_interval},
  };
  std::ranges::copy(time_part_functions(), std::back_inserter(functions));
  std::ranges::copy(time_pattern_functions(), std::back_inserter(functions));
  return functions;
}

}  // namespace skep::query
