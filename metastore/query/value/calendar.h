#pragma once

#include <absl/time/time.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "query/value/value.h"

// Dates, timestamps and intervals as Hive reads and prints them. `Value` says how each is held.
namespace skep::query {

inline constexpr int kNanoDigits = 9;
inline constexpr std::int64_t kNanosPerMilli = 1'000'000;
inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr std::int64_t kSecondsPerDay = 86'400;
inline constexpr std::int64_t kNanosPerDay = kSecondsPerDay * kNanosPerSecond;

inline constexpr std::array<std::string_view, 7> kWeekdayNames = {
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
inline constexpr std::array<std::string_view, 12> kMonthNames = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
inline constexpr std::array<std::string_view, 2> kHalvesOfDay = {"AM", "PM"};

/// As a cast from a string does.
std::optional<std::int32_t> read_date(std::string_view text);
std::optional<Int128> read_timestamp(std::string_view text);
std::optional<std::int32_t> read_year_month(std::string_view text);
std::optional<Int128> read_day_time(std::string_view text);

/// Stricter, as a field of a text file is read. A date may be followed by a space and anything; a
/// timestamp must have its time, and no zone.
std::optional<std::int32_t> read_plain_date(std::string_view text);
std::optional<Int128> read_plain_timestamp(std::string_view text);

void append_date(std::string& out, std::int32_t days);
void append_timestamp(std::string& out, Int128 nanos);
void append_year_month(std::string& out, std::int32_t months);
void append_day_time(std::string& out, Int128 nanos);

/// A timestamp as whole seconds, rounded down, and what is left.
struct Moment {
  static Moment of(Int128 timestamp);
  [[nodiscard]] Int128 timestamp() const { return Int128{seconds} * kNanosPerSecond + nanos; }

  std::int64_t seconds = 0;
  std::int32_t nanos = 0;
};

std::int32_t date_of(Int128 timestamp);

/// Division that rounds down, and its remainder. `divisor` is positive.
constexpr std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}
constexpr std::int64_t floor_remainder(std::int64_t number, std::int64_t divisor) {
  return number - floor_divide(number, divisor) * divisor;
}

/// A day by its name. The year before 1 is 0. A month or a day out of range rolls over.
struct Civil {
  /// In the proleptic Gregorian calendar.
  static Civil of(std::int64_t days);
  [[nodiscard]] std::int64_t days() const;

  /// In the calendar that is Julian before October 1582.
  static Civil of_hybrid(std::int64_t days);
  [[nodiscard]] std::int64_t hybrid_days() const;

  std::int64_t year = 1970;
  std::int64_t month = 1;
  std::int64_t day = 1;
};

/// Between the proleptic Gregorian calendar and the one that is Julian before October 1582, in
/// which older writers count days. The year, month and day stay the same.
std::int32_t from_hybrid_days(std::int32_t days);
std::int32_t to_hybrid_days(std::int32_t days);
Int128 from_hybrid_timestamp(Int128 timestamp);

/// Cheap to copy, and thread-safe. By default, UTC.
class TimeZone {
 public:
  /// By one of Java's names, such as `Asia/Kolkata`, `PST` or `GMT+8`. `LOCAL` is the machine's.
  static std::optional<TimeZone> find(std::string_view name);
  /// The seconds by which one of the common abbreviations, such as `PDT`, is ahead of UTC.
  static std::optional<int> offset_of_abbreviation(std::string_view name);

  /// One that Java knows.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const absl::TimeZone& rules() const { return rules_; }

  /// What a clock in the zone shows when one in UTC shows `utc`, and the reverse.
  [[nodiscard]] Int128 from_utc(Int128 utc) const;
  [[nodiscard]] Int128 to_utc(Int128 local) const;

  /// As Java prints a `Date`: `Thu Jan 01 00:00:00 UTC 1970`.
  [[nodiscard]] std::string java_date(absl::Time time) const;

 private:
  std::string name_ = "UTC";
  absl::TimeZone rules_;
};

}  // namespace skep::query
