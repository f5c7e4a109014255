#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/engine/rows.h"

namespace skep::query {

enum class Style : std::uint8_t {
  kTabs,   ///< Hive's: nothing is quoted, and null is `NULL`.
  kCsv,    ///< RFC 4180. Null is an empty field, and empty text is `""`.
  kJson,   ///< An object on each line.
  kTable,  ///< Aligned for a terminal, with control characters escaped.
};

/// Turns one result into lines of text.
class Printer {
 public:
  /// `has_header` matters only to `kTabs`.
  Printer(const std::vector<Field>& fields, Style style, bool has_header);

  /// With the header before the first batch, even if that has no rows.
  void append(std::string& out, const Batch& batch);

 private:
  void append_header(std::string& out) const;
  void append_row(std::string& out, const Batch& batch, size_t row) const;
  void append_table(std::string& out, const Batch& batch);
  void append_aligned(std::string& out, const std::vector<std::string>& cells) const;

  std::vector<Field> fields_;
  Style style_;
  bool owes_header_;
  std::vector<std::string> keys_;  ///< For JSON, each with its `:`.
  std::vector<size_t> widths_;
};

}  // namespace skep::query
