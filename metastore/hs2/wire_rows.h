#pragma once

#include <skep/tcli/hiveserver2_types.h>

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "query/engine/rows.h"

namespace skep::hs2 {

/// How a session's version of the protocol sends rows.
enum class Layout : std::uint8_t { kRows, kColumns };

/// One reply to a fetch.
struct Page {
  tcli::TRowSet rows;
  bool has_more = false;
};

/// Rows whose values are in the forms in which the protocol carries them.
class WireRows {
 public:
  struct Cells {
    std::variant<std::vector<std::string>, std::vector<bool>, std::vector<std::int8_t>,
                 std::vector<std::int16_t>, std::vector<std::int32_t>, std::vector<std::int64_t>,
                 std::vector<double>>
        values;
    std::vector<size_t> nulls;  ///< Their rows, in order.
    bool is_binary = false;
  };

  /// With no rows.
  WireRows(std::span<const query::Field> fields, Layout layout);
  WireRows(const query::Batch& batch, Layout layout);
  /// One column of text.
  WireRows(std::span<const std::string> lines, Layout layout);

  [[nodiscard]] size_t size() const { return offsets_.size() - 1; }
  /// About how much memory the rows from `first` up to `end` take, which is more than a reply does.
  [[nodiscard]] size_t bytes(size_t first, size_t end) const {
    return offsets_[end] - offsets_[first];
  }
  [[nodiscard]] size_t bytes() const { return offsets_.back(); }
  /// The end of the longest run from `first` that fits in so many bytes.
  [[nodiscard]] size_t end_within(size_t first, size_t room) const;

  /// Appends rows of another with the same columns. Unless `copies`, it takes their text away.
  void append(WireRows& other, size_t first, size_t end, bool copies);

  [[nodiscard]] tcli::TRowSet into_row_set(size_t first_row) &&;

 private:
  void measure(size_t rows);

  Layout layout_;
  std::vector<Cells> columns_;
  std::vector<size_t> offsets_{0};  ///< The bytes before each row, and then those of all.
};

}  // namespace skep::hs2
