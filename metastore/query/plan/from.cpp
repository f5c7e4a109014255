// Joins, subqueries and lateral views after FROM.

#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "model/parameters.h"
#include "query/plan/kept_sources.h"
#include "query/plan/pruning.h"
#include "query/plan/select.h"

namespace skep::query {
namespace {

using ast::JoinKind;
using Form = ast::From::Form;

std::string_view join_sql(JoinKind kind) {
  switch (kind) {
    case JoinKind::kLeft:
      return " LEFT JOIN ";
    case JoinKind::kRight:
      return " RIGHT JOIN ";
    case JoinKind::kFull:
      return " FULL JOIN ";
    case JoinKind::kSemi:
      return " SEMI JOIN ";
    default:
      return " JOIN ";
  }
}

void qualify(std::vector<ScopeColumn>& columns, const std::string& alias) {
  for (ScopeColumn& column : columns) column.qualifier = alias;
}

void check_aliases(const Relation& left, const Relation& right, const Place& place) {
  std::set<std::string_view> aliases;
  for (const ScopeColumn& column : left.columns) aliases.insert(column.qualifier);
  for (const ScopeColumn& column : right.columns) {
    if (!column.qualifier.empty() && aliases.contains(column.qualifier))
      fail_at(place, ErrorKind::kInvalidInput, "the alias ", column.qualifier, " is used twice");
  }
}

void gain_nulls(std::span<ScopeColumn> columns) {
  for (ScopeColumn& column : columns) {
    for (Origin& origin : column.origins) origin.gains_nulls = true;
  }
}

/// Returns the condition of USING. Each of its columns comes first in `both`, and only once.
std::string merge_columns(Binder& binder, const ast::From& from, const Relation& left,
                          const Relation& right, Relation& both) {
  Environment& environment = binder.planner.context.environment;
  std::vector<std::string> conditions;
  std::vector<ScopeColumn> merged;
  for (const std::string& name : from.columns) {
    const ScopeColumn* first = left.find("", name, from.place);
    const ScopeColumn* second = right.find("", name, from.place);
    if (first == nullptr || second == nullptr)
      fail_at(from.place, ErrorKind::kInvalidInput, "the column ", name,
              " is not on both sides of USING");
    const std::vector<Term> pair = {binder.bind_column(*first, from.place),
                                    binder.bind_column(*second, from.place)};
    binder.planner.report_meeting(pair[0].type, pair[1].type);
    conditions.push_back(
        at_place(from.place, [&] { return call_function(environment, "=", pair).sql; }));
    ScopeColumn column{.name = name, .term = pair[from.join == JoinKind::kRight ? 1 : 0]};
    if (from.join == JoinKind::kFull) column.term = call_function(environment, "coalesce", pair);
    if (from.join == JoinKind::kInner || from.join == JoinKind::kLeft)
      column.origins = first->origins;
    merged.push_back(std::move(column));
  }
  if (from.join != JoinKind::kSemi) {
    for (ScopeColumn& column : both.columns) {
      if (std::ranges::find(from.columns, column.name) != from.columns.end())
        column.reach = ScopeColumn::Reach::kQualified;
    }
    both.columns.insert(both.columns.begin(), merged.begin(), merged.end());
  }
  return absl::StrJoin(conditions, " AND ");
}

/// The rows of a table whose keys hash to the sample's bucket.
std::string bucket_sample(Binder& binder, const ast::Sample& sample, const Place& place) {
  const hms::Table& table = binder.input.columns.front().read->table();
  std::vector<ast::Expr> keys;
  keys.reserve(table.sd.bucketCols.size());
  for (const std::string& name : table.sd.bucketCols)
    keys.push_back({.form = ast::Expr::Form::kName, .place = place, .name = lower_case(name)});
  // The table's own keys count in its own order, whichever the sample gives.
  const auto column = [](const ast::Expr& key) {
    return key.form == ast::Expr::Form::kName ? key.name : "";
  };
  if (!sample.keys.empty() && !std::ranges::is_permutation(sample.keys, keys, {}, column, column))
    keys = sample.keys;
  if (keys.empty()) {
    fail_at(place, ErrorKind::kInvalidInput, table.tableName,
            " has no buckets, so its TABLESAMPLE needs ON");
  }
  binder.drawn = "";
  const bool is_murmur = parameter(table.parameters, "bucketing_version") == "2";
  const Term hash = binder.bind({.form = ast::Expr::Form::kCall,
                                 .place = place,
                                 .name = is_murmur ? "murmur_hash" : "hash",
                                 .arguments = std::move(keys)});
  return absl::StrCat("(SELECT * FROM ", with_draws(binder, binder.input.sql), " WHERE (", hash.sql,
                      " & ", INT32_MAX, ") % ", sample.buckets, " = ", sample.bucket - 1, ")");
}

}  // namespace

Relation Planner::from(const ast::From& from, const Surroundings& around) {
  // A view's tree does not last, and a correlated subquery has no rows of its own.
  if (kept == nullptr || around.is_in_view || around.outer != nullptr)
    return any_source(from, around);
  if (std::optional<Relation> found = kept->find(*this, from)) return std::move(*found);
  const bool was_unsteady = std::exchange(is_unsteady, false);
  Relation rows = any_source(from, around);
  if (!std::exchange(is_unsteady, was_unsteady)) return rows;
  return kept->keep(*this, from, std::move(rows));
}

Relation Planner::any_source(const ast::From& from, const Surroundings& around) {
  if (from.form == Form::kJoin) take(Effort::kJob);
  if (from.form == Form::kLateral || from.sample) take(Effort::kRows);
  if (from.form == Form::kJoin) return join(from, around);
  if (from.form == Form::kLateral) return lateral_view(from, around);
  Relation result = from.form == Form::kTable ? table(from, around) : query(*from.query, around);
  qualify(result.columns, from.alias.empty() ? from.table.table : from.alias);
  if (!from.columns.empty() && from.columns.size() != result.columns.size()) {
    fail_at(from.place, ErrorKind::kInvalidInput, from.alias, " has ", result.columns.size(),
            " column(s), but there are ", from.columns.size(), " name(s)");
  }
  for (size_t i = 0; i < from.columns.size(); ++i) result.columns[i].name = from.columns[i];
  if (from.sample && !from.sample->rows) {
    Binder binder(*this, around, result);
    result.sql = bucket_sample(binder, *from.sample, from.place);
  }
  return result;
}

Relation Planner::join(const ast::From& from, const Surroundings& around) {
  const Relation left = this->from(from.inputs[0], around);
  const Relation right = this->from(from.inputs[1], around);
  check_aliases(left, right, from.inputs[1].place);
  Relation both{.columns = left.columns};
  both.columns.insert(both.columns.end(), right.columns.begin(), right.columns.end());
  const bool keeps_left = from.join == JoinKind::kLeft || from.join == JoinKind::kFull;
  const bool keeps_right = from.join == JoinKind::kRight || from.join == JoinKind::kFull;
  const std::span<ScopeColumn> all = both.columns;
  const size_t middle = left.columns.size();

  Binder binder(*this, around, both);
  std::string condition = "true";
  if (from.expr) {
    const size_t first = keeps_left ? middle : 0;
    condition = bind_filter(binder, *from.expr,
                            all.subspan(first, (keeps_right ? middle : all.size()) - first))
                    .sql;
  }
  if (keeps_right) gain_nulls(all.first(middle));
  if (keeps_left) gain_nulls(all.subspan(middle));
  if (!from.columns.empty()) condition = merge_columns(binder, from, left, right, both);
  if (from.join == JoinKind::kSemi) both.columns.resize(middle);
  both.sql =
      from.join == JoinKind::kInner && condition == "true"
          ? absl::StrCat("(", left.sql, " CROSS JOIN ", right.sql, ")")
          : absl::StrCat("(", left.sql, join_sql(from.join), right.sql, " ON ", condition, ")");
  return both;
}

Relation Planner::lateral_view(const ast::From& from, const Surroundings& around) {
  const Relation input = this->from(from.inputs[0], around);
  Binder binder(*this, around, input);
  Relation result =
      generate(binder, *from.expr, from.columns, [&] { return input.sql; }, from.is_outer);
  result.is_sorted = input.is_sorted;
  qualify(result.columns, from.alias);
  result.columns.insert(result.columns.begin(), input.columns.begin(), input.columns.end());
  return result;
}

}  // namespace skep::query
