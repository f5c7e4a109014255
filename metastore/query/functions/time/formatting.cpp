#include "query/functions/kernels.h"
#include "query/functions/time/arguments.h"
#include "query/functions/time/date_pattern.h"
#include "query/functions/time/days.h"
#include "query/functions/time/subjects.h"

namespace skep::query {
namespace {

constexpr std::string_view kDatePattern = "yyyy-MM-dd";
constexpr std::string_view kTimePattern = "yyyy-MM-dd HH:mm:ss";

Term pattern_argument(const Call& call, size_t index, std::string_view otherwise) {
  if (index < call.arguments.size()) return string_argument(call, index);
  return literal({std::string(otherwise)}, Kind::kString);
}

Term date_format(const Call& call) {
  call.expect(2);
  const std::vector<Term> arguments = {cast_time_argument(call, 0, Kind::kTimestamp),
                                       string_argument(call, 1)};
  const Value text = call.constant(1, Kind::kString);
  auto pattern = text.is_null() ? std::nullopt : DatePattern::compile(text.text());
  if (!pattern) return literal({}, Kind::kString);
  return row_function(call, Kind::kString, arguments,
                      [pattern = std::move(*pattern)](Int128 time, std::string_view) {
                        return pattern.format(time);
                      });
}

Term from_unixtime(const Call& call) {
  call.expect(1, 2);
  return row_function(call, Kind::kString,
                      {call.as(0, Kind::kBigint), pattern_argument(call, 1, kTimePattern)},
                      [](std::int64_t seconds, std::string_view pattern) {
                        // Java's milliseconds wrap.
                        const auto millis = static_cast<std::int64_t>(Int128{seconds} * 1000);
                        return DatePattern::cached(pattern).format(Int128{millis} * 1'000'000);
                      });
}

std::string_view without_fraction(std::string_view time) {
  const size_t point = time.find_last_not_of("0123456789");
  return point != std::string_view::npos && time[point] == '.' ? time.substr(0, point) : time;
}

Term to_unix_timestamp(const Call& call) {
  call.expect(1, 2);
  if (!call.arguments[0].type.is_text()) {
    return row_function(call, Kind::kBigint, {cast_time_argument(call, 0, Kind::kTimestamp)},
                        [](Int128 time) { return Moment::of(time).seconds; });
  }
  return row_function(
      call, Kind::kBigint, {string_argument(call, 0), pattern_argument(call, 1, kTimePattern)},
      [now = call.environment.now](std::string_view text, std::string_view pattern) {
        if (pattern == kTimePattern) text = without_fraction(text);
        auto time = DatePattern::cached(pattern).parse(text, now);
        if (time) *time /= 1000;
        return time;
      });
}

Term unix_timestamp(const Call& call) {
  if (!call.arguments.empty()) return to_unix_timestamp(call);
  return literal({Moment::of(call.environment.now).seconds}, Kind::kBigint);
}

Term add_months(const Call& call) {
  call.expect(2, 3);
  const bool has_pattern = call.arguments.size() == 3 && !call.constant(2, Kind::kString).is_null();
  return row_function(call, Kind::kString,
                      {cast_time_argument(call, 0, Kind::kTimestamp), int_argument(call, 1),
                       has_pattern ? string_argument(call, 2)
                                   : literal({std::string(kDatePattern)}, Kind::kString)},
                      [](Int128 time, std::int32_t months, std::string_view pattern) {
                        const std::int64_t from = date_of(time);
                        std::int64_t to = plus_months(from, months);
                        if (from == month_end(from)) to = month_end(to);
                        return DatePattern::cached(pattern).format(time + midnight(to - from));
                      });
}

}  // namespace

std::vector<Function> time_pattern_functions() {
  return {
      {"date_format", "date_format(time, pattern) - The time by a pattern such as 'yyyy-MM-dd'.",
       date_format},
      {"from_unixtime", "from_unixtime(seconds[, pattern]) - Seconds since 1970 as a time in UTC.",
       from_unixtime},
      {"to_unix_timestamp",
       "to_unix_timestamp(time[, pattern]) - The seconds from 1970 to a time in UTC.",
       to_unix_timestamp},
      {"unix_timestamp",
       "unix_timestamp([time[, pattern]]) - The seconds from 1970 to a time in UTC, or to now.",
       unix_timestamp},
      {"add_months",
       "add_months(date, months[, pattern]) - The day so many months later. A month's last day "
       "gives a last day.",
       add_months},
  };
}

}  // namespace skep::query
