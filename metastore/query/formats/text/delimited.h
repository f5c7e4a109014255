#pragma once

#include <memory>
#include <optional>
#include <string>

#include "query/formats/text/charset.h"
#include "query/formats/text/line_format.h"

// Hive's own text format, that of LazySimpleSerDe.
namespace skep::query {

struct Delimiters {
  /// Throws if a column is nested more deeply than there are separators.
  explicit Delimiters(const Layout& layout);

  /// One for each depth, from that between columns. A map takes two.
  std::string separators;
  std::optional<char> escape;
  std::string null = "\\N";
  bool last_takes_rest = false;
  std::unique_ptr<Charset> charset;  ///< None for UTF-8.
};

std::unique_ptr<LineParser> delimited_parser(const Layout& layout, std::vector<size_t> wanted);
std::unique_ptr<LinePrinter> delimited_printer(const Layout& layout);

}  // namespace skep::query
