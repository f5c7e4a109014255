#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/parameters.h"
#include "query/value/type.h"

namespace skep::query::hbase {

/// The time that asks the server to use its own clock.
inline constexpr std::int64_t kNow = std::numeric_limits<std::int64_t>::max();

/// How one value is held in a row's key, a qualifier or a cell.
struct Encoding {
  Type type;
  bool is_binary = false;  ///< Else it is delimited text.
  size_t depth = 1;        ///< Of the separator between a nested value's members.
};

/// The bytes of a number or a boolean that is stored in binary. Zero for other types.
size_t binary_width(Kind kind);

/// Where one of the table's columns is in HBase.
struct Place {
  enum class Part : std::uint8_t { kKey, kTime, kCell, kFamily };

  Part part = Part::kCell;
  std::string family;
  /// "family:qualifier". Of a family, what the names of the map's cells start with.
  std::string cell;
  /// Of a family: the bytes of a cell's name that come before the map's key.
  size_t hidden = 0;
  Encoding value;
  Encoding map_key;  ///< Of a family.
};

/// What the properties of Hive's HBaseSerDe say of a table.
struct Mapping {
  /// Throws if they are ill formed, or do not suit the columns.
  Mapping(std::vector<Field> table_columns, Parameters table_properties);

  [[nodiscard]] std::set<std::string> families() const;
  /// The cells and whole families that hold those columns.
  [[nodiscard]] std::vector<std::string> cells_of(const std::vector<size_t>& wanted) const;

  std::vector<Field> columns;
  Parameters properties;
  std::vector<Place> places;  ///< One for each column.
  size_t key = 0;
  std::optional<size_t> time;
  std::optional<std::int64_t> put_time;
};

/// The HBase table's, with its namespace if it has one.
std::string table_name(const Parameters& properties, const std::string& database,
                       const std::string& table);

}  // namespace skep::query::hbase
