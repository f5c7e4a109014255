#include "query/plan/grouping.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <algorithm>

namespace skep::query {
namespace {

using Form = ast::Expr::Form;
using Style = ast::Select::Grouping;

/// The first value of which an aggregate takes the distinct ones, or null.
const ast::Expr* distinct_operand(const ast::Expr& expr) {
  for (const ast::Expr& argument : expr.arguments) {
    if (expr.is_distinct && !expr.window && argument.form != Form::kStar) return &argument;
    if (const ast::Expr* found = distinct_operand(argument)) return found;
  }
  return nullptr;
}

}  // namespace

std::optional<size_t> item_position(const ast::Expr& expr, size_t items) {
  if (expr.form != Form::kLiteral || expr.type.kind != Kind::kInt) return std::nullopt;
  const std::int64_t position = expr.value.integer();
  if (position < 1 || std::cmp_greater(position, items)) {
    fail_at(expr.place, ErrorKind::kInvalidInput, "there is no column ", position,
            ": the select list has ", items);
  }
  return position - 1;
}

void Grouping::group_by(const ast::Select& select) {
  for (const ast::Expr& key : select.group_by) add_key(key, select);
  // Hive finds distinct values by sorting. Without its optimizer, all aggregates see that order.
  for (const ast::SelectItem& item : select.items) {
    if (rows_.planner.context.environment.is_optimized || !arrival_.empty()) break;
    if (const ast::Expr* operand = distinct_operand(item.expr))
      arrival_ = "ORDER BY " + rows_.bind(*operand).sql;
  }
  if (select.grouping == Style::kRollup || select.grouping == Style::kCube) {
    sets_ = absl::StrCat(select.grouping == Style::kCube ? "CUBE (" : "ROLLUP (",
                         absl::StrJoin(key_names_, ", "), ")");
  } else if (select.grouping == Style::kSets) {
    std::set<std::string> sets;
    std::set<std::string> unused(key_names_.begin(), key_names_.end());
    for (const std::vector<ast::Expr>& keys : select.grouping_sets) {
      std::set<std::string> names;
      for (const ast::Expr& key : keys) unused.erase(*names.insert(add_key(key, select)).first);
      sets.insert("(" + absl::StrJoin(names, ", ") + ")");
    }
    // A key that is in no set is always null. DuckDB needs it in one, whose rows are then dropped.
    if (!unused.empty()) {
      sets.insert("(" + absl::StrJoin(unused, ", ") + ")");
      sets_ = " HAVING GROUPING(" + *unused.begin() + ") = 1";
    }
    sets_ = absl::StrCat("GROUPING SETS (", absl::StrJoin(sets, ", "), ")", sets_);
  }
}

std::string Grouping::add_key(const ast::Expr& written, const ast::Select& select) {
  const ast::Expr* expr = &written;
  if (rows_.planner.context.settings.groups_by_position) {
    if (const auto position = item_position(written, select.items.size()))
      expr = &select.items[*position].expr;
  }
  const std::string signature = rows_.signature(*expr);
  if (const auto found = keys_.find(signature); found != keys_.end()) return found->second.sql;
  const Term term = rows_.bind(*expr);
  const Term& key = keys_[signature] = rows_.planner.new_column(term.type);
  absl::StrAppend(&key_definitions_, ", ", term.sql, " AS ", key.sql);
  return key_names_.emplace_back(key.sql);
}

void Grouping::close_with(const std::string& signature, Term column) {
  is_closed_ = true;
  keys_.emplace(signature, std::move(column));
}

std::optional<Term> Grouping::find_key(const ast::Expr& expr) const {
  // A literal must stay a constant, for the functions that need one.
  if (keys_.empty() || expr.form == Form::kLiteral) return std::nullopt;
  const auto found = keys_.find(rows_.signature(expr));
  return found == keys_.end() ? std::nullopt : std::optional(found->second);
}

Term Grouping::key_for(const ScopeColumn& column, const Place& place) const {
  const auto found = keys_.find(column.term.sql);
  if (found == keys_.end()) {
    fail_at(
        place, ErrorKind::kInvalidInput, "the column ", column.name,
        is_closed_ ? " is not in the select list" : " is neither in GROUP BY nor in an aggregate");
  }
  return found->second;
}

Term Grouping::aggregate(const ast::Expr& call, const Function& function) {
  if (is_closed_)
    fail_at(call.place, ErrorKind::kInvalidInput, "this ", call.name, " is not in the select list");
  if ((rows_.input.is_sorted || !arrival_.empty()) && position_.empty())
    position_ = rows_.planner.new_column(Kind::kBigint).sql;
  const std::string order = position_.empty() ? "" : " ORDER BY " + position_;
  const Term term = rows_.bind_function(call, function, "", order);
  needs_position_ = needs_position_ || (!order.empty() && absl::StrContains(term.sql, order));
  return add_output(term);
}

Term Grouping::grouping_bits(const ast::Expr& expr) {
  std::vector<std::string> names =
      expr.form == Form::kName ? key_names_ : std::vector<std::string>();
  for (const ast::Expr& argument : expr.arguments) {
    const std::optional<Term> key = find_key(argument);
    if (!key) fail_at(argument.place, ErrorKind::kInvalidInput, "grouping takes keys of GROUP BY");
    names.push_back(key->sql);
  }
  if (names.empty() || is_closed_)
    fail_at(expr.place, ErrorKind::kInvalidInput, expr.name, " cannot stand here");
  return add_output(
      {Kind::kBigint, "CAST(GROUPING(" + absl::StrJoin(names, ", ") + ") AS BIGINT)"});
}

Term Grouping::add_output(const Term& term) {
  const auto [output, is_new] = outputs_.try_emplace(term.sql);
  if (is_new) output->second = rows_.planner.new_column(term.type);
  return output->second;
}

std::string Grouping::sql(const std::string& from) const {
  std::vector<std::string> columns = key_names_;
  for (const auto& [sql, column] : outputs_) columns.push_back(sql + " AS " + column.sql);
  // One row, even if what the aggregates came to needs none of DuckDB's.
  if (key_names_.empty()) columns.emplace_back("count(*)");
  const std::string groups = has_sets() ? sets_ : absl::StrJoin(key_names_, ", ");
  return absl::StrCat(
      "(SELECT ", absl::StrJoin(columns, ", "), " FROM (SELECT *", key_definitions_,
      needs_position_ ? ", row_number() OVER (" + arrival_ + ") AS " + position_ : "", " FROM ",
      from, ")", groups.empty() ? "" : " GROUP BY ", groups, ")");
}

}  // namespace skep::query
