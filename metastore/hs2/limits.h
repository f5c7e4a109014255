#pragma once

#include <chrono>
#include <string_view>

#include "base/settings.h"

namespace skep::hs2 {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::milliseconds;

/// The settings that bound sessions and statements. A time of zero is no limit.
struct Limits {
  /// Throws if one cannot be used.
  explicit Limits(const Settings& settings);

  Duration idle_session;
  Duration idle_operation;
  Duration long_polling;
  size_t max_fetch_rows;
  size_t default_fetch_rows;
  size_t max_running;
  size_t max_sessions;
  size_t max_open_operations;
};

/// `hive.query.timeout.seconds`. Throws if it is not a time.
Duration statement_timeout(const Settings& settings);

/// Whether there is a limit, and so much time has gone by since `start`.
inline bool has_lapsed(Clock::time_point start, Duration limit) {
  return limit > Duration::zero() &&
         std::chrono::duration_cast<Duration>(Clock::now() - start) >= limit;
}

}  // namespace skep::hs2
