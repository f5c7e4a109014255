#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/value/type.h"

namespace skep::query::mongo {

inline constexpr const char* kMappingKey = "mongo.columns.mapping";

/// Where a column, or a field of a struct, is in a document.
struct MappedField {
  /// The path with dots, as far as the server reads it as `MappedField` does: up to a part that may
  /// be an array's index or an operator.
  [[nodiscard]] std::string plain_path() const;
  [[nodiscard]] bool has_plain_path() const;

  std::string name;
  Type type;
  std::vector<std::string> path;  ///< A struct's field has one part.
  /// The fields of the struct that it is, or that its arrays and maps hold.
  std::vector<MappedField> members;
};

using Mapping = std::vector<MappedField>;

/// `json` is the table's `mongo.columns.mapping`, or empty. Throws if it does not fit the columns.
Mapping map_columns(const std::vector<Field>& columns, std::string_view json);

}  // namespace skep::query::mongo
