#pragma once

#include <string>
#include <vector>

namespace skep::tools {

using Row = std::vector<std::string>;

/// In aligned columns, with control characters escaped.
void print_rows(const std::vector<Row>& rows, const std::string& indent = "");

}  // namespace skep::tools
