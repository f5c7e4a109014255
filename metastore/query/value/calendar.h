#pragma once

#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "query/value/value.h"

// Dates, timestamps and intervals as Hive reads and prints them. `Value` says how each is held.
namespace skep::query {

inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr std::int64_t kNanosPerDay = 86'400 * kNanosPerSecond;

/// As a cast from a string does.
std::optional<std::int32_t> read_date(std::string_view text);
std::optional<Int128> read_timestamp(std::string_view text);
std::optional<std::int32_t> read_year_month(std::string_view text);
std::optional<Int128> read_day_time(std::string_view text);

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

/// Between the proleptic Gregorian calendar and the one that is Julian before October 1582, in
/// which older writers count days. The year, month and day stay the same.
std::int32_t from_hybrid_days(std::int32_t days);
std::int32_t to_hybrid_days(std::int32_t days);

/// Cheap to copy, and thread-safe. By default, UTC.
class TimeZone {
 public:
  /// By one of Java's names, such as `Asia/Kolkata`, `PST` or `GMT+8`. `LOCAL` is the machine's.
  static std::optional<TimeZone> find(std::string_view name);

  /// One that Java knows.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const absl::TimeZone& rules() const { return rules_; }

  /// What a clock in the zone shows when one in UTC shows `utc`, and the reverse.
  [[nodiscard]] Int128 from_utc(Int128 utc) const;
  [[nodiscard]] Int128 to_utc(Int128 local) const;

 private:
  std::string name_ = "UTC";
  absl::TimeZone rules_;
};

}  // namespace skep::query
