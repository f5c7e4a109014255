#include "query/plan/plan.h"

#include <absl/strings/str_join.h>

#include "query/engine/sql_text.h"
#include "query/plan/planner.h"

namespace skep::query {
namespace {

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
  Planner planner(context);
  const Relation rows = planner.query(query, {.database = context.catalog.database()}, targets);
  Plan plan{.is_ordered = rows.is_sorted,
            .has_volatile_source = planner.has_volatile_source,
            .reads_handlers = planner.reads_handlers};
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

std::unique_ptr<Rows> run_plan(Context& context, const Plan& plan) {
  std::vector<Field> fields = plan.columns;
  for (size_t i = 0; i < fields.size(); ++i) fields[i].name = plan.headings[i];
  return std::make_unique<PlannedRows>(context.environment.execution, plan.sql, std::move(fields));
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
