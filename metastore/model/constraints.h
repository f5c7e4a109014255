#pragma once

#include <skep/hms/constraints_types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "model/names.h"

namespace skep {

/// One column of a constraint. The columns of one constraint have its name in common.
struct ConstraintColumn {
  /// The numbers are stored.
  enum class Kind : std::uint8_t { kPrimaryKey, kForeignKey, kUnique, kNotNull, kDefault, kCheck };

  [[nodiscard]] TableName table_name() const { return {database, table, catalog}; }
  [[nodiscard]] TableName parent_name() const { return {parent_database, parent_table, catalog}; }

  Kind kind{};
  std::string catalog;
  std::string database;
  std::string table;
  std::string name;
  std::string column;  ///< Empty for a check on the whole row.
  std::int32_t position = 0;
  std::string expression;
  bool enable = false;
  bool validate = false;
  bool rely = false;

  // Of a foreign key:
  std::string parent_database;
  std::string parent_table;
  std::string parent_column;
  std::string parent_key;
  std::int32_t update_rule = 0;
  std::int32_t delete_rule = 0;
};

using ConstraintColumns = std::vector<ConstraintColumn>;

/// The protocol has a struct for each kind. These convert a list of one of the six, normalizing
/// names on the way in, and passing over other kinds on the way out.
template <class Wire>
void append_constraints(ConstraintColumns& columns, const std::vector<Wire>& sent);
template <class Wire>
std::vector<Wire> constraints_as(const ConstraintColumns& columns);

}  // namespace skep
