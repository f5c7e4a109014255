#include "query/plan/kept_sources.h"

#include <absl/strings/str_join.h>

#include "query/engine/sql_text.h"
#include "query/functions/kernels.h"
#include "query/handlers/handler.h"
#include "query/plan/planner.h"

namespace skep::query {
namespace {

Type with_binary_for_text(Type type) {
  if (type.is_text()) return Kind::kBinary;
  for (Field& field : type.fields) field.type = with_binary_for_text(field.type);
  return type;
}

/// Between text and binary, at any depth. Unlike a cast it changes no byte.
std::string retyped(Environment& environment, const Term& term, const Type& type) {
  if (term.type == type) return term.sql;
  const Call call{environment, "bytes", {term}};
  if (type.is_primitive())
    return row_function(call, type, {term}, [](std::string_view bytes) { return bytes; }).sql;
  return row_function(call, type, {term}, [](const Value& value) { return value; }).sql;
}

Relation read_again(Planner& planner, Relation rows) {
  std::vector<std::string> items;
  for (ScopeColumn& column : rows.columns) {
    const Type& type = column.term.type;
    const std::string sql = retyped(planner.context.environment,
                                    {with_binary_for_text(type), sql_field(items.size())}, type);
    column.term = planner.new_column(type);
    items.push_back(sql + " AS " + column.term.sql);
  }
  rows.sql = absl::StrCat("(SELECT ", absl::StrJoin(items, ", "), " FROM ", rows.sql, ")");
  return rows;
}

}  // namespace

std::optional<Relation> KeptSources::find(Planner& planner, const ast::From& from) const {
  const auto found = kept_.find(&from);
  if (found == kept_.end()) return std::nullopt;
  return read_again(planner, found->second);
}

Relation KeptSources::keep(Planner& planner, const ast::From& from, Relation rows) {
  Environment& environment = planner.context.environment;
  std::vector<std::string> items;
  rows.forget_origins();
  std::erase_if(rows.columns, [](const ScopeColumn& column) {  // Such a table has no files to name.
    return column.reach == ScopeColumn::Reach::kByName && column.read != nullptr &&
           has_handler(column.read->table());
  });
  for (ScopeColumn& column : rows.columns) {
    if (column.read != nullptr) column.read->want(column.index, column.term.sql);
    column.read = nullptr;
    const Type type = with_binary_for_text(column.term.type);
    items.push_back(sql_cast(retyped(environment, column.term, type), type) + " AS " +
                    sql_field(items.size()));
  }
  std::vector<std::string> inputs;
  rows.sql = environment.execution.keep(planner.with_scans(
      absl::StrCat("SELECT ", absl::StrJoin(items, ", "), " FROM ", rows.sql), inputs));
  return read_again(planner, kept_[&from] = std::move(rows));
}

}  // namespace skep::query
