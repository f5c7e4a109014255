#pragma once

#include <string_view>

#include "model/filter.h"

namespace skep {

inline constexpr size_t kMaxFilterBytes = size_t{8} * 1024 * 1024;

/// Parses Hive's filter language. Throws on bad syntax and on a literal of the wrong type.
Filter parse_filter(std::string_view text, const KeyResolver& resolve);

}  // namespace skep
