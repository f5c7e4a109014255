#include <absl/time/civil_time.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "query/functions/time/date_pattern.h"
#include "query/runner.h"
#include "query/value/calendar.h"
#include "value_cases.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("Days have the names that another calendar library gives them") {
  std::mt19937 random(1);
  std::uniform_int_distribution<std::int64_t> any_day(-5'000'000, 5'000'000);
  for (int i = 0; i < 2000; ++i) {
    const std::int64_t days = any_day(random);
    CAPTURE(days);
    const absl::CivilDay expected = absl::CivilDay(1970) + days;
    const auto civil = query::Civil::of(days);
    REQUIRE(civil.year == expected.year());
    REQUIRE(civil.month == expected.month());
    REQUIRE(civil.day == expected.day());
    REQUIRE(civil.days() == days);
    REQUIRE(query::Civil::of_hybrid(days).hybrid_days() == days);
  }
}

TEST_CASE("The hybrid calendar goes from 4 to 15 October 1582") {
  const std::int64_t reform = query::Civil{1582, 10, 15}.days();
  CHECK(query::Civil::of_hybrid(reform).day == 15);
  CHECK(query::Civil::of_hybrid(reform - 1).day == 4);
  CHECK(query::to_hybrid_days(-719'162) == -719'164);  // 0001-01-01
  CHECK(query::from_hybrid_days(-719'164) == -719'162);
}

TEST_CASE("A time is read back from what is printed, plainly or by a pattern") {
  std::mt19937_64 random(2);
  std::uniform_int_distribution<std::int64_t> any_milli(-62'000'000'000'000, 250'000'000'000'000);
  for (int i = 0; i < 500; ++i) {
    const std::int64_t millis = any_milli(random);
    const query::Int128 time = query::Int128{millis} * 1'000'000 + i;
    std::string text;
    query::append_timestamp(text, time);
    CAPTURE(text);
    REQUIRE((query::read_timestamp(text) == time));
    text.clear();
    query::append_day_time(text, time);
    REQUIRE((query::read_day_time(text) == time));
    for (const std::string_view letters : {"yyyyMMddHHmmssSSS", "EEEE, d MMM yyyy h:m:s.S a z",
                                           "yyyy D k m s S", "YYYY'w'ww-u KK:mm:ss.SSSaXXX"}) {
      const auto pattern = query::DatePattern::compile(letters).value();
      if (letters.starts_with('Y') && millis < 0) continue;
      REQUIRE(pattern.parse(pattern.format(time), 0) == millis);
    }
  }
}

TEST_CASE("Text becomes a date, a timestamp or an interval as in Hive") {
  check_values({
      {"cast('2023-2-30' as date)", "2023-03-02"},
      {"cast(' 2023-01-05 junk' as date)", "2023-01-05"},
      {"cast('2023-01-05T23:59' as date)", "2023-01-05"},
      {"to_date('2023-01-05T23:59')", "NULL"},
      {"cast('99999999999-01-01' as date)", "NULL"},
      {"cast('2023-01-05 25:00:00' as timestamp)", "2023-01-06 01:00:00"},
      {"cast('2023-01-05 10:20' as timestamp)", "2023-01-05 00:00:00"},
      {"cast('2023-01-05 1:2:3.1234567891' as timestamp)", "2023-01-05 01:02:03.123456789"},
      {"cast('2023-01-05 10:20:30.5 Asia/Tokyo' as timestamp)", "2023-01-05 10:20:30.5"},
      {"cast('2023-01-05 10:20:30+08:00' as timestamp)", "2023-01-05 10:20:30"},
      {"cast('2023-01-05-04:30:00' as timestamp)", "2023-01-05 00:00:00"},
      {"cast('2023-02-30T10:20:30' as timestamp)", "NULL"},
      {"interval '-1-2' year to month", "-1-2"},
      {"interval '-0 1:2:3.04' day to second", "-0 01:02:03.040000000"},
  });
}

TEST_CASE("Dates and intervals are added and subtracted") {
  check_values({
      {"interval '1' year + date '2024-02-29'", "2025-02-28"},
      {"timestamp '2024-03-31 01:02:03.4' - interval '1' month", "2024-02-29 01:02:03.4"},
      {"date '2024-03-01' - interval '1' day", "2024-02-29 00:00:00"},
      {"date '2024-03-01' - timestamp '2024-03-02 00:00:00.5'", "-1 00:00:00.500000000"},
      {"interval '1' year - interval '13' month", "-0-1"},
      {"-(interval '1' hour + interval '1' second)", "-0 01:00:01.000000000"},
      {"interval (1 + 1) day", "2 00:00:00.000000000"},
      {"interval ('1.5') second", "0 00:00:01.500000000"},
      {"interval (7 * 2) month", "1-2"},
      {"date_sub('2024-03-01 10:00:00', 1Y)", "2024-02-29"},
      {"add_months('2023-02-28 10:20:30', 12, 'yyyy/M/d H')", "2024/2/29 10"},
      {"months_between('2024-02-29', '2024-01-31 12:00:00')", "1.0"},
      {"months_between('2024-03-20', '2024-01-10', false)", "2.3225806451612905"},
      {"next_day('2024-03-15', 'fr'), next_day('2024-03-15', 'frid')", "2024-03-22\tNULL"},
      {"last_day('2100-02-03')", "2100-02-28"},
  });
}

TEST_CASE("Parts of dates, times and intervals") {
  check_values({
      {"quarter('2024-12-31'), dayofweek('1969-12-31'), weekofyear('2016-01-03')", "4\t4\t53"},
      {"hour(t), minute(t), second(t) from (select timestamp '1969-12-31 22:58:57.9' t) x",
       "22\t58\t57"},
      {"year(i), month(i) from (select interval '-3-4' year to month i) x", "-3\t-4"},
      {"day(i), hour(i), second(i) from (select interval '-3 4:5:6.7' day to second i) x",
       "-3\t-4\t-6"},
      {"year(null), hour(date '2024-01-01')", "NULL\t0"},
      {"floor_week(timestamp '2024-03-17 10:20:30')", "2024-03-11 00:00:00"},
      {"floor(timestamp '1969-12-31 10:20:30' to hour)", "1969-12-31 10:00:00"},
      {"floor_quarter(timestamp '2024-06-17 10:20:30')", "2024-04-01 00:00:00"},
      {"trunc('2024-06-17', 'YY'), trunc('2024-06-17', 'yy')", "2024-01-01\tNULL"},
      {"datetime_legacy_hybrid_calendar(date '0601-03-07')", "0601-03-04"},
      {"current_date = to_date(current_timestamp)", "true"},
      {"unix_timestamp() = unix_timestamp(current_timestamp)", "true"},
  });
}

TEST_CASE("Patterns are Java's") {
  check_values({
      {R"(date_format('2024-03-31 00:00:00.05', "G yy W F D u k K SSSS 'o''clock' Z"))",
       "AD 24 6 5 91 7 24 0 0050 o'clock +0000"},
      {"date_format('2024-03-31', 'q')", "NULL"},
      {"unix_timestamp('2024-03-15')", "NULL"},
      {"unix_timestamp('1970-01-01 00:00:01.9')", "1"},
      {"unix_timestamp('1970-01-01 00:00:01 UTC')", "NULL"},
      {"unix_timestamp('1970-01-01 00:00:01', 'yyyy-MM-dd')", "NULL"},
      {"unix_timestamp('1970-01-01 24:00:00')", "NULL"},
      {"unix_timestamp('1970-13-01', 'yyyy-MM-dd')", "NULL"},
      {"unix_timestamp('1970-02-29', 'yyyy-MM-dd')", "NULL"},
      {"unix_timestamp('1972-02-29', 'yyyy-MM-dd')", "68169600"},
      {"unix_timestamp('1970 366', 'yyyy D')", "NULL"},
      {"unix_timestamp('1970-01-01T00:00:00-01:30', \"yyyy-MM-dd'T'HH:mm:ssXXX\")", "5400"},
      {"unix_timestamp('12 am pdt', 'h a z')", "25200"},
      {"from_unixtime(unix_timestamp('240315', 'yyMMdd'))", "2024-03-15 00:00:00"},
      {"from_unixtime(unix_timestamp('2024-03-15', 'YYYY-MM-dd'))", "2023-12-31 00:00:00"},
      {"from_unixtime(0, p) from (select explode(array('yyyy')) p) x", "1970"},
  });
}

TEST_CASE("Zones are Java's") {
  check_values({
      {"to_utc_timestamp('2024-03-10 02:30:00', 'PST')", "2024-03-10 10:30:00"},
      {"to_utc_timestamp('2024-11-03 01:30:00', 'US/Pacific')", "2024-11-03 08:30:00"},
      {"from_utc_timestamp('2024-01-01 00:00:00.123', 'GMT-0330')", "2023-12-31 20:30:00.123"},
      {"from_utc_timestamp('2024-01-01', '+08:00')", "2024-01-01 00:00:00"},
      {"from_utc_timestamp('2024-01-01', 'Nowhere')", "2024-01-01 00:00:00"},
  });
  CHECK_FALSE(query::TimeZone::find("../zoneinfo/Asia/Tokyo").has_value());
  CHECK(query::TimeZone::find("+8").value().name() == "GMT+08:00");
}

TEST_CASE("A date function names what it cannot take") {
  Runner runner;
  for (const auto& [expression, cause] : ValueCases{
           {"date '2024-01-01' + 1", "date and int"},
           {"interval '1' day - date '2024-01-01'", "interval_day_time and date"},
           {"year(2024)", "a date, a timestamp or a string"},
           {"date_add('2024-01-01', 1L)", "not bigint"},
           {"interval ('x' || 'y') day", "'xy' is not a number of days"},
           {"from_unixtime(0, 'q')", "'q' is not a pattern"},
           {"unix_timestamp('1 IST', 'H z')", "'IST' is not supported"},
       }) {
    CHECK_THAT(runner.error("select " + expression), ContainsSubstring(cause));
  }
}

}  // namespace
}  // namespace skep::test
