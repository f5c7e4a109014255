#pragma once

#include <duckdb.h>

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "query/value/type.h"
#include "query/value/value.h"

namespace skep::query {

/// The most rows in a batch.
inline constexpr size_t kBatchRows = 2048;

/// A view of one of DuckDB's flat vectors. It owns neither that nor its type.
///
/// `get` and `set` take the C++ type that holds the column's: bool, int8_t to int64_t, float,
/// double, int32_t for a date or months, Int128 for any decimal, a timestamp or a day-time
/// interval, and string_view for text and binary. `Value` says what the numbers mean.
class Column {
 public:
  /// Where the elements of one array or map are in `elements()`.
  struct Range {
    size_t first = 0;
    size_t count = 0;
  };

  Column(duckdb_vector vector, const Type& type);

  [[nodiscard]] const Type& type() const { return *type_; }

  /// False only if no row is null.
  [[nodiscard]] bool may_have_nulls() const { return validity_ != nullptr; }
  [[nodiscard]] bool is_null(size_t row) const {
    return validity_ != nullptr && ((validity_[row / 64] >> (row % 64)) & 1U) == 0;
  }

  /// Of a row that is not null. Text lasts as long as the batch.
  template <class T>
  [[nodiscard]] T get(size_t row) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      const duckdb_string_t& text = data<duckdb_string_t>()[row];
      const std::uint32_t size = text.value.inlined.length;
      return {size <= kInlineBytes ? text.value.inlined.inlined : text.value.pointer.ptr, size};
    } else if constexpr (std::is_same_v<T, Int128>) {
      if (width_ == 8) return data<std::int64_t>()[row];
      if (width_ == 4) return data<std::int32_t>()[row];
      if (width_ == 2) return data<std::int16_t>()[row];
      Int128 wide = 0;
      std::memcpy(&wide, data<duckdb_hugeint>() + row, sizeof wide);
      return wide;
    } else {
      return data<T>()[row];
    }
  }

  /// Each row of a new column is set once, by this, `set_null`, `set_value` or `add_elements`.
  /// Text is copied.
  template <class T>
  void set(size_t row, std::type_identity_t<T> value) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      duckdb_unsafe_vector_assign_string_element_len(vector_, row, value.data(), value.size());
    } else if constexpr (std::is_same_v<T, Int128>) {
      if (width_ == 8) {
        data<std::int64_t>()[row] = static_cast<std::int64_t>(value);
      } else if (width_ == 4) {
        data<std::int32_t>()[row] = static_cast<std::int32_t>(value);
      } else if (width_ == 2) {
        data<std::int16_t>()[row] = static_cast<std::int16_t>(value);
      } else {
        std::memcpy(data<duckdb_hugeint>() + row, &value, sizeof value);
      }
    } else {
      data<T>()[row] = value;
    }
  }

  void set_null(size_t row);

  /// Of any type, null or not.
  [[nodiscard]] Value value(size_t row) const;
  void set_value(size_t row, const Value& value);

  /// For tight loops. A decimal takes `width()` bytes.
  template <class T>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(data_);
  }
  [[nodiscard]] size_t width() const { return width_; }

  /// Of a struct. It has the same rows.
  [[nodiscard]] Column field(size_t index) const;

  /// Of an array or a map: those of all its rows.
  [[nodiscard]] Column elements() const;
  [[nodiscard]] Range range(size_t row) const;
  /// Gives the row `count` new elements, to be set. Views from `elements()` must be taken again.
  Range add_elements(size_t row, size_t count);

 private:
  static constexpr std::uint32_t kInlineBytes = 12;

  duckdb_vector vector_;
  const Type* type_;
  void* data_;
  std::uint64_t* validity_;
  size_t width_;
};

}  // namespace skep::query
