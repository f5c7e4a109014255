#include "query/plan/plan.h"

#include <absl/strings/str_join.h>

#include "query/engine/sql_text.h"
#include "query/plan/planner.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

std::map<size_t, Type> fetched_types(const Planner& planner, const Relation& rows) {
  Environment& environment = planner.context.environment;
  const Effort most = environment.fetching == Fetching::kMore ? Effort::kRows : Effort::kColumns;
  if (environment.fetching == Fetching::kNone || planner.effort > most) return {};
  std::map<size_t, Type> types;
  for (size_t i = 0; i < rows.columns.size(); ++i) {
    const std::optional<Term>& term = rows.columns[i].constant;
    if (!term || term->type.kind != Kind::kDecimal) continue;
    const Value value = environment.execution.constant(*term).value_or(Value{});
    if (value.is_null()) continue;
    types[i] = Type::decimal(term->type.precision,
                             Decimal{value.wide(), term->type.scale}.trimmed().scale);
  }
  return types;
}

Plan plan_with(Context& context, const ast::Query& query, const std::vector<Type>& targets,
               KeptSources* kept) {
  Planner planner(context);
  planner.kept = kept;
  if (targets.empty()) planner.outermost = &query;
  const Relation rows = planner.query(query, {.database = context.catalog.database()}, targets);
  Plan plan{.is_ordered = rows.is_sorted, .fetched_types = fetched_types(planner, rows)};
  std::vector<std::string> items;
  for (const ScopeColumn& column : rows.columns) {
    items.push_back(sql_cast(column.term.sql, column.term.type) + " AS " + sql_field(items.size()));
    plan.columns.push_back({column.name, column.term.type});
    const bool is_prefixed = context.settings.prefixes_column_names && !column.qualifier.empty();
    plan.headings.push_back(is_prefixed ? column.qualifier + "." + column.name : column.name);
  }
  if (context.observer != nullptr) context.observer->see_result(plan.columns, plan.headings);
  plan.sql = planner.with_scans(
      absl::StrCat("SELECT ", absl::StrJoin(items, ", "), " FROM ", rows.sql), plan.inputs);
  return plan;
}

/// The query starts when it is first read, so that its columns can be told before that.
class PlannedRows : public Rows {
 public:
  PlannedRows(Execution& execution, std::string sql, std::vector<Field> fields)
      : Rows(std::move(fields)), execution_(execution), sql_(std::move(sql)) {}

  Batch next() override {
    if (!rows_) rows_ = execution_.run(sql_, fields());
    return rows_->next();
  }

 private:
  Execution& execution_;
  std::string sql_;
  std::unique_ptr<Rows> rows_;
};

}  // namespace

Plan plan_query(Context& context, const ast::Query& query) {
  return plan_query(context, query, {});
}

Plan plan_query(Context& context, const ast::Query& query, const std::vector<Type>& targets) {
  return context.dispatcher != nullptr ? context.dispatcher->plan(query, targets)
                                       : plan_locally(context, query, targets);
}

Plan plan_locally(Context& context, const ast::Query& query, const std::vector<Type>& targets) {
  return plan_with(context, query, targets, nullptr);
}

bool has_unsteady_source(Context& context, const ast::Query& select) {
  Planner planner(context);
  const Named named{select.with, nullptr};
  planner.from(*select.select.from, {.named = &named, .database = context.catalog.database()});
  return planner.is_unsteady;
}

Plan plan_sharing(Context& context, const ast::Query& select, const std::vector<Type>& targets,
                  KeptSources& kept) {
  return plan_with(context, select, targets, &kept);
}

std::unique_ptr<Rows> run_plan(Context& context, const Plan& plan) {
  std::vector<Field> fields = plan.columns;
  for (size_t i = 0; i < fields.size(); ++i) fields[i].name = plan.headings[i];
  std::vector<std::string> casts;
  for (const auto& [index, type] : plan.fetched_types) {
    fields[index].type = type;
    casts.push_back(sql_cast(sql_field(index), type) + " AS " + sql_field(index));
  }
  const std::string sql = casts.empty()
                              ? plan.sql
                              : absl::StrCat("SELECT * REPLACE (", absl::StrJoin(casts, ", "),
                                             ") FROM (", plan.sql, ")");
  return std::make_unique<PlannedRows>(context.environment.execution, sql, std::move(fields));
}

ViewDefinition define_view(Context& context, const ast::Query& query, std::string_view statement,
                           const std::string& name) {
  Planner planner(context);
  planner.open_views.push_back(name);
  ViewDefinition view;
  for (const ScopeColumn& column :
       planner.query(query, {.database = context.catalog.database()}).columns)
    view.columns.push_back({column.name, column.term.type});
  size_t next = query.place.begin;
  for (const auto& [begin, expansion] : planner.expansions) {
    absl::StrAppend(&view.expanded_text, statement.substr(next, begin - next), expansion.text);
    next = expansion.end;
  }
  view.expanded_text += statement.substr(next, query.place.end - next);
  return view;
}

}  // namespace skep::query
