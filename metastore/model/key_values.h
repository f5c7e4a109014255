#pragma once

#include <skep/hms/objects_types.h>

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skep {

/// How a filter compares the values of a key.
enum class KeyType : std::uint8_t {
  kString,
  kInteger,
  kTime,     ///< A date or a timestamp.
  kOther,    ///< Cannot be filtered on.
  kUntyped,  ///< Text, against a literal of any kind; a table's parameters are such.
};

KeyType key_type(std::string_view column_type);

/// The number that orders an integer or a time; nothing if `text` is not one.
std::optional<std::int64_t> ordinal(KeyType type, std::string_view text);

/// Filters work on this many rows at a time.
inline constexpr size_t kBatchRows = 256;
using RowSet = std::bitset<kBatchRows>;

struct KeyValue {
  std::string text;
  std::optional<std::int64_t> number;
  RowSet rows;  ///< The rows that have this value.
};

/// The values of one key in a batch of rows. Each is listed once, so a filter tests it once.
/// A row whose value is null is in no entry.
using KeyColumn = std::vector<KeyValue>;

/// One column for each of `keys`, from at most `kBatchRows` partition names.
std::vector<KeyColumn> key_columns(const std::vector<hms::FieldSchema>& keys,
                                   std::span<const std::string_view> names);

}  // namespace skep
