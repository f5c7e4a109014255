#include "model/constraints.h"

namespace skep {
namespace {

using Kind = ConstraintColumn::Kind;

template <class Wire>
constexpr Kind kKindOf{};
template <>
constexpr Kind kKindOf<hms::SQLPrimaryKey> = Kind::kPrimaryKey;
template <>
constexpr Kind kKindOf<hms::SQLForeignKey> = Kind::kForeignKey;
template <>
constexpr Kind kKindOf<hms::SQLUniqueConstraint> = Kind::kUnique;
template <>
constexpr Kind kKindOf<hms::SQLNotNullConstraint> = Kind::kNotNull;
template <>
constexpr Kind kKindOf<hms::SQLDefaultConstraint> = Kind::kDefault;
template <>
constexpr Kind kKindOf<hms::SQLCheckConstraint> = Kind::kCheck;

}  // namespace

template <class Wire>
void append_constraints(ConstraintColumns& columns, const std::vector<Wire>& sent) {
  for (const Wire& wire : sent) {
    const TableName table(wire.dbName, wire.tblName, wire.catName);
    ConstraintColumn column{.kind = kKindOf<Wire>,
                            .catalog = table.database.catalog,
                            .database = table.database.name,
                            .table = table.name,
                            .name = normalize_name(wire.name),
                            .column = normalize_name(wire.column),
                            .enable = wire.enable,
                            .validate = wire.validate,
                            .rely = wire.rely};
    if constexpr (requires { wire.position; }) column.position = wire.position;
    if constexpr (requires { wire.expression; }) column.expression = wire.expression;
    if constexpr (requires { wire.parentColumn; }) {
      column.parent_database = DatabaseName(wire.parentDbName).name;
      column.parent_table = normalize_name(wire.parentTblName);
      column.parent_column = normalize_name(wire.parentColumn);
      column.update_rule = wire.updateRule;
      column.delete_rule = wire.deleteRule;
    }
    columns.push_back(std::move(column));
  }
}

template <class Wire>
std::vector<Wire> constraints_as(const ConstraintColumns& columns) {
  std::vector<Wire> converted;
  for (const ConstraintColumn& column : columns) {
    if (column.kind != kKindOf<Wire>) continue;
    Wire& wire = converted.emplace_back();
    wire.__set_catName(column.catalog);
    wire.dbName = column.database;
    wire.tblName = column.table;
    wire.__set_name(column.name);
    if (!column.column.empty()) wire.__set_column(column.column);
    wire.enable = column.enable;
    wire.validate = column.validate;
    wire.rely = column.rely;
    if constexpr (requires { wire.position; }) wire.position = column.position;
    if constexpr (requires { wire.expression; }) wire.expression = column.expression;
    if constexpr (requires { wire.parentColumn; }) {
      wire.parentDbName = column.parent_database;
      wire.parentTblName = column.parent_table;
      wire.parentColumn = column.parent_column;
      wire.__set_parentKeyName(column.parent_key);
      wire.updateRule = column.update_rule;
      wire.deleteRule = column.delete_rule;
    }
  }
  return converted;
}

#define SKEP_CONSTRAINT(Wire)                                                     \
  template void append_constraints(ConstraintColumns&, const std::vector<Wire>&); \
  template std::vector<Wire> constraints_as(const ConstraintColumns&)

SKEP_CONSTRAINT(hms::SQLPrimaryKey);
SKEP_CONSTRAINT(hms::SQLForeignKey);
SKEP_CONSTRAINT(hms::SQLUniqueConstraint);
SKEP_CONSTRAINT(hms::SQLNotNullConstraint);
SKEP_CONSTRAINT(hms::SQLDefaultConstraint);
SKEP_CONSTRAINT(hms::SQLCheckConstraint);

}  // namespace skep
