#include "print.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "base/text.h"

namespace skep::tools {

void print_rows(const std::vector<Row>& rows, const std::string& indent) {
  // One very long cell pushes its own row out, not every row.
  constexpr size_t kWidestColumn = 48;
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      const size_t width = display_width(printable(row[column]));
      if (width <= kWidestColumn) widths[column] = std::max(widths[column], width);
    }
  }
  for (const Row& row : rows) {
    std::string line = indent;
    size_t padding = 0;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      if (!cell.empty()) line.append(std::exchange(padding, 0), ' ').append(cell);
      padding += widths[column] - std::min(widths[column], display_width(cell)) + 2;
    }
    std::cout << line << '\n';
  }
}

}  // namespace skep::tools
