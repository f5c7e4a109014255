#pragma once

#include <cstdint>
#include <string>

#include "query/value/calendar.h"

// Weeks and months as Java's `Calendar` counts them, on which most of Hive's functions stand. It is
// Julian before October 1582, although Hive's dates are not.
namespace skep::query {

inline constexpr std::int64_t kSunday = 0;
inline constexpr std::int64_t kMonday = 1;

/// From `kSunday`.
constexpr std::int64_t weekday(std::int64_t days) { return floor_remainder(days + 4, 7); }

/// The latest day, not after `days`, that is the weekday `first`.
constexpr std::int64_t week_start(std::int64_t days, std::int64_t first) {
  return days - floor_remainder(weekday(days) - first, 7);
}

constexpr Int128 midnight(std::int64_t days) { return Int128{days} * kNanosPerDay; }

struct Week {
  static Week iso(std::int64_t days);
  /// From Sunday. The first of a year holds 1 January.
  static Week american(std::int64_t days);

  std::int64_t year = 0;
  std::int64_t number = 0;
};

/// The years before 1 count backwards from 1 BC.
constexpr std::int64_t year_of_era(std::int64_t year) { return year > 0 ? year : 1 - year; }

std::int64_t month_end(std::int64_t days);

/// The same day of another month, or that month's last.
std::int64_t plus_months(std::int64_t days, std::int64_t months);

/// For the functions that give a date as a string.
std::string date_text(std::int64_t days);

}  // namespace skep::query
