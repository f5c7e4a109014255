#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace skep::tools {

using Row = std::vector<std::string>;

/// In aligned columns, with control characters escaped.
void print_rows(const std::vector<Row>& rows, const std::string& indent = "");

/// `2024-01-31T12:00:00Z`
std::string format_time(std::int64_t seconds);

}  // namespace skep::tools
