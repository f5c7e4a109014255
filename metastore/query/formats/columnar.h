#pragma once

#include <cstdint>
#include <exception>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.h"
#include "query/formats/format.h"
#include "query/value/convert.h"

// What ORC and Parquet have in common.
namespace skep::query::columnar {

/// In a list of rows to write, one whose parent is null.
inline constexpr size_t kNoRow = std::numeric_limits<size_t>::max();

/// Runs `work`, and starts the message of whatever it or a library throws with `context`.
template <class Work>
auto explained(std::string_view context, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.kind(), context, ": ", error.what());
  } catch (const std::exception& error) {
    fail(ErrorKind::kFailed, context, ": ", error.what());
  }
}

/// In lower case. Empty if the table does not set it.
std::string property(const Layout& layout, const std::string& key);
/// Throws unless it is a positive number or not set.
std::int64_t size_property(const Layout& layout, const std::string& key, std::int64_t otherwise);

/// Where a file keeps the column or member that a table has at `position`.
std::optional<size_t> find_member(std::span<const std::string> names, std::string_view name,
                                  size_t position, bool by_position);

void set_nulls(Column& column, size_t first, size_t count);

[[noreturn]] void refuse_mismatch(std::string_view name, std::string_view stored,
                                  const Type& wanted);

/// `from_utc` as `java.util.TimeZone` does it, which knows no history before 1900.
Int128 from_utc_in_old_java(const TimeZone& zone, Int128 utc);

/// From a primitive type in a file to the table's. `T` is as for `Column::set`, but any integer, or
/// a date, is an `int64_t`.
class Conversion {
 public:
  Conversion(Type stored, Type wanted);

  template <class T>
  [[nodiscard]] Value value(T stored) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return converted({std::string(stored)});
    } else if constexpr (std::is_same_v<T, float>) {
      return converted({double{stored}});
    } else {
      return converted({stored});
    }
  }

  template <class T>
  void set(Column& column, size_t row, T stored) const {
    if (!is_direct_) return column.set_value(row, value(stored));
    if constexpr (std::is_same_v<T, std::string_view>) {
      column.set<T>(row, is_bounded_ ? fit_text(stored, wanted_) : stored);
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      set_integer(column, row, stored);
    } else if constexpr (std::is_same_v<T, Int128>) {
      if (!fits(stored)) {
        column.set_null(row);
        return;
      }
      column.set<T>(row, stored);
    } else {
      column.set<T>(row, stored);
    }
  }

 private:
  [[nodiscard]] bool fits(Int128 number) const { return number >= least_ && number <= most_; }
  [[nodiscard]] Value converted(Value stored) const;

  void set_integer(Column& column, size_t row, std::int64_t number) const {
    if (!fits(number)) {
      column.set_null(row);
      return;
    }
    switch (wanted_.kind) {
      case Kind::kTinyint:
        column.set<std::int8_t>(row, static_cast<std::int8_t>(number));
        break;
      case Kind::kSmallint:
        column.set<std::int16_t>(row, static_cast<std::int16_t>(number));
        break;
      case Kind::kBigint:
        column.set<std::int64_t>(row, number);
        break;
      default:
        column.set<std::int32_t>(row, static_cast<std::int32_t>(number));
        break;
    }
  }

  Type stored_;
  Type wanted_;
  bool is_direct_;  ///< The value stays as it is, if it fits.
  bool is_bounded_;
  Int128 most_;
  Int128 least_;
};

/// Of an integer column of any width, or of a date.
inline std::int64_t integer_at(const Column& column, size_t row) {
  switch (column.type().kind) {
    case Kind::kTinyint:
      return column.get<std::int8_t>(row);
    case Kind::kSmallint:
      return column.get<std::int16_t>(row);
    case Kind::kBigint:
      return column.get<std::int64_t>(row);
    default:
      return column.get<std::int32_t>(row);
  }
}

}  // namespace skep::query::columnar
