#include "query/plan/planner.h"

#include <absl/strings/str_join.h>

#include "query/functions/coercion.h"
#include "query/plan/select.h"

namespace skep::query {
namespace {

using Form = ast::Query::Form;
using Unify = std::optional<Type> (*)(const Type&, const Type&);

void widen(Type& type, const Type& other, Unify unify, const Place& place, size_t column) {
  std::optional<Type> both = unify(type, other);
  if (!both) {
    fail_at(place, ErrorKind::kInvalidInput, "column ", column + 1, " cannot be both ", type.name(),
            " and ", other.name());
  }
  type = std::move(*both);
}

void require_width(size_t width, size_t first, const Place& place) {
  if (width != first)
    fail_at(place, ErrorKind::kInvalidInput, "this has ", width, " column(s), but the first has ",
            first);
}

std::string operator_sql(const ast::Query& query) {
  const std::string_view name = query.form == Form::kUnion       ? " UNION "
                                : query.form == Form::kIntersect ? " INTERSECT "
                                                                 : " EXCEPT ";
  return absl::StrCat(name, query.keeps_duplicates ? "ALL " : "");
}

}  // namespace

Relation Planner::query(const ast::Query& query, Surroundings around,
                        const std::vector<Type>& targets) {
  context.environment.execution.check_cancelled();
  const Named named{query.with, around.named};
  if (!query.with.empty()) around.named = &named;
  switch (query.form) {
    case Form::kSelect:
      return plan_select(*this, query, around);
    case Form::kValues:
      return sort_and_limit(*this, query, around, values(query, around, targets));
    case Form::kNested:
      return sort_and_limit(*this, query, around, this->query(query.inputs.front(), around));
    default:
      return sort_and_limit(*this, query, around, set_operation(query, around));
  }
}

Relation Planner::values(const ast::Query& query, const Surroundings& around,
                         const std::vector<Type>& targets) {
  const Relation nothing;
  Binder binder(*this, around, nothing);
  std::vector<Type> types = targets;
  types.resize(query.rows.front().size());
  std::vector<std::vector<Term>> rows;
  for (const std::vector<ast::Expr>& row : query.rows) {
    require_width(row.size(), types.size(), row.front().place);
    std::vector<Term>& terms = rows.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      terms.push_back(binder.bind(row[i]));
      if (i >= targets.size()) widen(types[i], terms[i].type, common_type, row[i].place, i);
    }
  }

  std::vector<std::string> tuples;
  for (size_t row = 0; row < rows.size(); ++row) {
    std::vector<std::string> cells;
    cells.reserve(types.size());
    for (size_t i = 0; i < types.size(); ++i) {
      cells.push_back(at_place(query.rows[row][i].place, [&] {
        return cast(context.environment, rows[row][i], types[i]).sql;
      }));
    }
    tuples.push_back("(" + absl::StrJoin(cells, ", ") + ")");
  }
  Relation result;
  std::vector<std::string> names;
  for (const Type& type : types) {
    result.columns.push_back(
        {.name = absl::StrCat("col", names.size() + 1), .term = new_column(type)});
    names.push_back(result.columns.back().term.sql);
  }
  result.sql = absl::StrCat("(SELECT * FROM (VALUES ", absl::StrJoin(tuples, ", "), ") AS given(",
                            absl::StrJoin(names, ", "), "))");
  return result;
}

Relation Planner::set_operation(const ast::Query& query, const Surroundings& around) {
  take(Effort::kJob);
  std::vector<Relation> inputs;
  Relation result;
  for (const ast::Query& input : query.inputs) {
    const std::vector<ScopeColumn>& columns =
        inputs.emplace_back(this->query(input, around)).columns;
    for (size_t i = 0; inputs.size() == 1 && i < columns.size(); ++i) {
      result.columns.push_back({.name = columns[i].name,
                                .term = new_column(columns[i].term.type),
                                .is_unnamed_key = columns[i].is_unnamed_key});
    }
    require_width(columns.size(), result.columns.size(), input.place);
    for (size_t i = 0; i < columns.size(); ++i)
      widen(result.columns[i].term.type, columns[i].term.type, union_type, input.place, i);
  }

  std::vector<std::string> branches;
  for (const Relation& input : inputs) {
    std::vector<std::string> items;
    for (size_t i = 0; i < input.columns.size(); ++i) {
      const ScopeColumn& column = input.columns[i];
      ScopeColumn& output = result.columns[i];
      report_meeting(column.term.type, output.term.type);
      items.push_back(cast(context.environment, column.term, output.term.type).sql + " AS " +
                      output.term.sql);
      if (query.form == Form::kUnion && column.term.type == output.term.type)
        output.origins.insert(output.origins.end(), column.origins.begin(), column.origins.end());
    }
    branches.push_back(
        absl::StrCat("(SELECT ", absl::StrJoin(items, ", "), " FROM ", input.sql, ")"));
  }
  result.sql = "(" + absl::StrJoin(branches, operator_sql(query)) + ")";
  return result;
}

Term Planner::new_column(Type type) { return {std::move(type), absl::StrCat("c", ++columns_)}; }

void Planner::report_call(const ast::Expr& call, std::span<const Term> arguments,
                          const Type& result) const {
  if (context.observer != nullptr) context.observer->see_call(call, arguments, result);
}

void Planner::report_meeting(const Type& left, const Type& right) const {
  if (context.observer != nullptr) context.observer->see_meeting(left, right);
}

void Planner::expand(const Surroundings& around, const Place& place, std::string text) {
  if (!around.is_in_view) expansions[place.begin] = {place.end, std::move(text)};
}

}  // namespace skep::query
