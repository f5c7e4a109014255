#include "query/ddl/constraints.h"

#include "query/ddl/definitions.h"

namespace skep::query::ddl {
namespace {

using Form = ast::Constraint::Form;

template <class Row>
Row& add_row(std::vector<Row>& rows, const hms::Table& table, const ast::Constraint& constraint,
             size_t index) {
  Row& row = rows.emplace_back();
  row.__set_dbName(table.dbName);
  row.__set_tblName(table.tableName);
  if (index < constraint.columns.size()) row.__set_column(constraint.columns[index]);
  if (!constraint.name.empty()) row.__set_name(constraint.name);
  if constexpr (requires { row.position; }) row.position = static_cast<std::int32_t>(index + 1);
  if constexpr (requires { row.expression; }) row.expression = constraint.expression;
  row.enable = constraint.is_enabled;
  row.rely = constraint.is_relied_on;
  return row;
}

/// One row for each column, and one for a check that names none.
template <class Row>
void add_rows(std::vector<Row>& rows, const hms::Table& table, const ast::Constraint& constraint) {
  for (size_t i = 0; i < std::max<size_t>(constraint.columns.size(), 1); ++i)
    add_row(rows, table, constraint, i);
}

void add_foreign_key(Context& context, std::vector<hms::SQLForeignKey>& rows,
                     const hms::Table& table, const ast::Constraint& key) {
  if (key.columns.size() != key.parent_columns.size()) {
    fail_at(key.parent.place, ErrorKind::kInvalidInput,
            "A foreign key must have as many columns as it refers to");
  }
  for (size_t i = 0; i < key.columns.size(); ++i) {
    hms::SQLForeignKey& row = add_row(rows, table, key, i);
    row.parentDbName = context.catalog.database_of(key.parent);
    row.parentTblName = key.parent.table;
    row.parentColumn = key.parent_columns[i];
  }
}

void check_fits(const hms::Table& table, const ast::Constraint& constraint) {
  if (is_temporary(table))
    fail(ErrorKind::kUnsupported, "Constraints on a temporary table are not supported");
  if (constraint.is_enabled && is_external(table.parameters)) {
    fail(ErrorKind::kInvalidInput,
         "Constraints cannot be enforced on an external table; add DISABLE");
  }
  Columns columns = table.sd.cols;
  columns.insert(columns.end(), table.partitionKeys.begin(), table.partitionKeys.end());
  for (const std::string& name : constraint.columns) find_column(columns, name);
}

}  // namespace

hms::SQLAllTableConstraints stored_constraints(Context& context, const hms::Table& table,
                                               std::span<const ast::Constraint> constraints) {
  hms::SQLAllTableConstraints all;
  for (const ast::Constraint& constraint : constraints) {
    check_fits(table, constraint);
    switch (constraint.form) {
      case Form::kPrimaryKey:
        if (!all.primaryKeys.empty())
          fail(ErrorKind::kInvalidInput, "A table can have only one primary key");
        add_rows(all.primaryKeys, table, constraint);
        break;
      case Form::kForeignKey:
        add_foreign_key(context, all.foreignKeys, table, constraint);
        break;
      case Form::kUnique:
        add_rows(all.uniqueConstraints, table, constraint);
        break;
      case Form::kNotNull:
        add_rows(all.notNullConstraints, table, constraint);
        break;
      case Form::kDefault:
        add_rows(all.defaultConstraints, table, constraint);
        break;
      case Form::kCheck:
        add_rows(all.checkConstraints, table, constraint);
        break;
    }
  }
  return all;
}

}  // namespace skep::query::ddl
