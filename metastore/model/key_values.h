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
  kOther,    ///< The filter language has no literals for it.
  kUntyped,  ///< Text, against a literal of any kind; a table's parameters are such.
};

KeyType key_type(std::string_view column_type);

/// The number that orders an integer or a time; nothing if `text` is not one.
std::optional<std::int64_t> ordinal(KeyType type, std::string_view text);

/// Gives the values of one column type the numbers that order them. To `ordinal` it adds booleans,
/// and decimals of up to 18 digits.
class Numbering {
 public:
  explicit Numbering(std::string_view column_type);

  /// Nothing if the type has no numbers, or `text` is none of its values. As in Hive, a decimal is
  /// rounded to the type's scale and a date loses its time of day.
  std::optional<std::int64_t> operator()(std::string_view text) const;

  /// Nothing, too, if `text` would have to be rounded.
  [[nodiscard]] std::optional<std::int64_t> exactly(std::string_view text) const;

 private:
  enum class Kind : std::uint8_t { kOrdinal, kDate, kBoolean, kDecimal };

  KeyType type_;
  Kind kind_ = Kind::kOrdinal;
  std::int64_t precision_ = 10;  // Those of a bare `decimal`
  std::int64_t scale_ = 0;
};

/// `text` without the spaces that fill a CHAR.
std::string_view unpadded(std::string_view text);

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
