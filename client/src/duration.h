#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace skep::detail {

/// A time as Hive's settings spell it: `500ms`, `10 min`, or a bare number of seconds.
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

}  // namespace skep::detail
