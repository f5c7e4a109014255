#pragma once

#include <chrono>
#include <cstdint>

namespace skep {

/// Milliseconds since 1970: the unit of Skep's own times.
inline std::int64_t now_millis() {
  const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
}

/// Seconds since 1970, in the 32 bits that Hive's objects have for them.
inline std::int32_t now_seconds() { return static_cast<std::int32_t>(now_millis() / 1000); }

}  // namespace skep
