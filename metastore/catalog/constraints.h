#pragma once

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/constraints.h"
#include "store/tables.h"

namespace skep::catalog {

/// Constraints are kept for engines to use and enforce; Skep looks at no data. A foreign key is
/// not shown while its parent is in the trash.
class Constraints {
 public:
  explicit Constraints(const Context& context) : context_(context) {}

  /// A table that does not exist has none.
  [[nodiscard]] ConstraintColumns of(const TableName& table) const;
  /// The foreign keys from `child` to `parent`. Either, but not both, may be left open.
  [[nodiscard]] ConstraintColumns foreign_keys(const std::optional<TableName>& parent,
                                               const std::optional<TableName>& child) const;

  void add(const Caller& caller, const ConstraintColumns& columns) const;
  void drop(const Caller& caller, const TableName& table, std::string_view name) const;

 private:
  const Context& context_;
};

/// Names those that have no name. Keys must come before the foreign keys that refer to them.
void add_constraints(const Context& context, Transaction& transaction, ConstraintColumns columns);

/// After an alter: a constraint follows a column that was renamed, and goes with one
/// that was removed.
void follow_columns(const Context& context, Transaction& transaction, std::int64_t table_id,
                    const std::vector<hms::FieldSchema>& before,
                    const std::vector<hms::FieldSchema>& after);

}  // namespace skep::catalog
