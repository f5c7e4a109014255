#include "query/plan/binder.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/text.h"
#include "query/engine/sql_text.h"
#include "query/functions/coercion.h"
#include "query/functions/comparison.h"
#include "query/plan/grouping.h"
#include "query/plan/window.h"
#include "query/value/print.h"

namespace skep::query {
namespace {

using Form = ast::Expr::Form;
using Role = Function::Role;

/// On an array of structs it gives the array of that field.
Term field_of(const Term& owner, const ast::Expr& expr) {
  const bool is_array = owner.type.kind == Kind::kArray;
  const Type& structure = is_array ? owner.type.element() : owner.type;
  const auto field = std::ranges::find_if(structure.fields, [&](const Field& candidate) {
    return lower_case(candidate.name) == expr.name;
  });
  if (structure.kind != Kind::kStruct || field == structure.fields.end())
    fail_at(expr.place, ErrorKind::kInvalidInput, owner.type.name(), " has no field ", expr.name);
  const std::string name = sql_field(field - structure.fields.begin());
  return {.type = is_array ? Type::array(field->type) : field->type,
          .sql = is_array ? absl::StrCat("list_transform(", owner.sql, ", lambda x: x.", name, ")")
                          : absl::StrCat("struct_extract(", owner.sql, ", '", name, "')"),
          .is_constant = owner.is_constant};
}

/// `IN (query)` looks for nulls before it converts, so text that does not convert only fails to
/// match. It becomes an empty list here, and any other value a list of one.
std::string keeping_nullness(const Term& before, const Term& converted) {
  return absl::StrCat("(CASE WHEN ", before.sql, " IS NOT NULL THEN list_filter([", converted.sql,
                      "], lambda x: x IS NOT NULL) END)");
}

[[noreturn]] void no_such_column(const ast::Expr& expr, const Relation& input) {
  if (expr.name == "block__offset__inside__file" || expr.name == "row__id")
    fail_at(expr.place, ErrorKind::kUnsupported, "the virtual column ", expr.name,
            " is not supported");
  constexpr size_t kMostShown = 20;
  std::vector<std::string_view> names;
  for (const ScopeColumn& column : input.columns) {
    if (column.reach == ScopeColumn::Reach::kAny && names.size() <= kMostShown)
      names.push_back(names.size() < kMostShown ? std::string_view(column.name) : "...");
  }
  fail_at(expr.place, ErrorKind::kInvalidInput, "there is no column ",
          expr.form == Form::kField ? expr.arguments[0].name + "." : "", expr.name,
          names.empty() ? "" : "; the columns are ", absl::StrJoin(names, ", "));
}

}  // namespace

const Function* called_function(const ast::Expr& expr, Role role) {
  const Function* function = expr.form == Form::kCall ? find_function(expr.name) : nullptr;
  return function != nullptr && function->role == role ? function : nullptr;
}

bool has_aggregate(const ast::Expr& expr) {
  if (expr.window ? has_aggregate(*expr.window)
                  : called_function(expr, Role::kAggregate) != nullptr)
    return true;
  return std::ranges::any_of(expr.arguments, [](const auto& part) { return has_aggregate(part); });
}

bool has_aggregate(const ast::Window& window) {
  const auto test = [](const ast::Expr& part) { return has_aggregate(part); };
  return std::ranges::any_of(window.partition_by, test) ||
         std::ranges::any_of(window.order_by, test, &ast::SortKey::expr);
}

Term Binder::bind(const ast::Expr& expr) {
  if (grouping != nullptr && expr.form != Form::kName) {
    if (std::optional<Term> key = grouping->find_key(expr)) return *key;
  }
  switch (expr.form) {
    case Form::kLiteral:
      return at_place(expr.place, [&] { return literal(expr.value, expr.type); });
    case Form::kName:
      return bind_name(expr);
    case Form::kField:
      return bind_field(expr);
    case Form::kStar:
      fail_at(expr.place, ErrorKind::kInvalidInput, "* cannot stand here");
    case Form::kCall:
      return bind_call(expr);
    case Form::kCast: {
      const Term operand = bind(expr.arguments.front());
      planner.report_call(expr, {&operand, 1}, expr.type);
      return at_place(expr.place,
                      [&] { return cast(planner.context.environment, operand, expr.type); });
    }
    default:
      return bind_subquery(expr);
  }
}

Term Binder::bind_column(const ScopeColumn& column, const Place& place) {
  if (grouping != nullptr) return grouping->key_for(column, place);
  if (column.read != nullptr) column.read->want(column.index, column.term.sql);
  uses.columns.push_back(&column);
  return column.term;
}

Term Binder::bind_condition(const ast::Expr& expr) {
  const Term term = bind(expr);
  return at_place(expr.place,
                  [&] { return cast(planner.context.environment, term, Kind::kBoolean); });
}

std::optional<Term> Binder::find_alias(const ast::Expr& expr) const {
  if (expr.form != Form::kName) return std::nullopt;
  const auto [first, end] = aliases.equal_range(expr.name);
  if (first == end) return std::nullopt;
  if (std::any_of(first, end,
                  [&](const auto& other) { return other.second.sql != first->second.sql; }))
    fail_at(expr.place, ErrorKind::kInvalidInput, "the select list has several columns ",
            expr.name);
  return first->second;
}

std::optional<Term> Binder::find_name(const ast::Expr& expr) {
  if (std::optional<Term> alias = find_alias(expr)) {
    if (prefers_aliases || grouping == nullptr || !grouping->find_key(expr)) return alias;
  }
  if (const ScopeColumn* column = input.find(expr)) return bind_column(*column, expr.place);
  if (around.outer == nullptr) return std::nullopt;
  // A struct of this query hides a table of the one around it.
  if (expr.form == Form::kField && input.find(expr.arguments[0]) != nullptr) return std::nullopt;
  uses.needs_more = true;
  return around.outer->find_name(expr);
}

Term Binder::bind_name(const ast::Expr& expr) {
  if (std::optional<Term> found = find_name(expr)) return *found;
  if (expr.name == "grouping__id" && grouping != nullptr) return grouping->grouping_bits(expr);
  no_such_column(expr, input);
}

Term Binder::bind_field(const ast::Expr& expr) {
  if (std::optional<Term> found = find_name(expr)) return *found;
  const ast::Expr& owner = expr.arguments.front();
  if (owner.form != Form::kName) return field_of(bind(owner), expr);
  const std::optional<Term> structure = find_name(owner);
  if (!structure) no_such_column(expr, input);
  return field_of(*structure, expr);
}

Term Binder::bind_call(const ast::Expr& expr) {
  if (expr.name == "grouping" && grouping != nullptr) return grouping->grouping_bits(expr);
  const Function* function = find_function(expr.name);
  if (function == nullptr) {
    fail_at(expr.place, ErrorKind::kUnsupported, "the function ", expr.name,
            expr.name == "grouping" ? " needs GROUP BY"
                                    : " is not built in, and Java functions are not supported");
  }
  const auto refuse = [&](std::string_view why) {
    fail_at(expr.place, ErrorKind::kInvalidInput, expr.name, why);
  };
  if (expr.window) {
    if (function->role != Role::kAggregate && function->role != Role::kWindow)
      refuse(" is not a window function");
    if (windows == nullptr) refuse(" OVER can stand only in a select list or ORDER BY");
    return bind_window(expr, *function);
  }
  if (function->role == Role::kAggregate) return bind_aggregate(expr, *function);
  if (function->role == Role::kWindow) refuse(" needs OVER");
  if (function->role == Role::kGenerator)
    refuse(" must be alone in its select list, or in a LATERAL VIEW");
  if (expr.is_distinct) refuse(" does not take DISTINCT");
  Term term = bind_function(expr, *function);
  if (function->role != Role::kVolatile) return term;
  uses.needs_more = true;
  planner.is_unsteady = true;
  if (!drawn) return term;
  Term column = planner.new_column(term.type);
  absl::StrAppend(&*drawn, ", ", term.sql, " AS ", column.sql);
  return column;
}

Term Binder::bind_window(const ast::Expr& expr, const Function& function) {
  const auto* named = std::exchange(windows, nullptr);  // Windows do not nest.
  const Over over = over_clause(*this, expr, *named);
  Term term = bind_function(expr, function, over.sql);
  if (!over.range_key.empty()) {
    term.sql =
        absl::StrCat("(CASE WHEN ", over.range_key, " IS NULL THEN ",
                     bind_function(expr, function, over.null_sql).sql, " ELSE ", term.sql, " END)");
  }
  windows = named;
  if (std::ranges::count(uses.window_orders, over.order) == 0)
    uses.window_orders.push_back(over.order);
  planner.is_unsteady = true;  // Rows that tie may come in any order.
  return term;
}

Term Binder::bind_aggregate(const ast::Expr& expr, const Function& function) {
  if (grouping != nullptr) return grouping->aggregate(expr, function);
  // A subquery in HAVING may use the aggregates of the query around it.
  if (around.outer != nullptr && around.outer->grouping != nullptr) {
    uses.needs_more = true;
    return around.outer->bind(expr);
  }
  fail_at(expr.place, ErrorKind::kInvalidInput, "the aggregate ", expr.name, " cannot stand here");
}

Term Binder::bind_function(const ast::Expr& call, const Function& function, std::string over,
                           std::string order) {
  Call bound{.environment = planner.context.environment,
             .name = call.name,
             .is_distinct = call.is_distinct,
             .over = std::move(over),
             .order = std::move(order)};
  for (const ast::Expr& argument : call.arguments) {
    if (argument.form != Form::kStar) {
      bound.arguments.push_back(bind(argument));
    } else if (call.name != "count" || call.is_distinct || call.arguments.size() > 1) {
      for (const ScopeColumn* column : input.expand(argument)) {
        if (function.role != Role::kScalar || !column->is_unnamed_key)
          bound.arguments.push_back(bind_column(*column, argument.place));
      }
    }
  }
  if (function.role == Role::kAggregate && bound.over.empty() && !bound.arguments.empty()) {
    const std::string total = bound.aggregate("sum", bound.arguments[0].sql);
    bound.follows_sum = sums_.contains(total);
    if (call.name == "sum") sums_.insert(total);
  }
  Term term = at_place(call.place, [&] { return function.bind(bound); });
  planner.report_call(call, bound.arguments, term.type);
  if (function.role != Role::kScalar) term = {std::move(term.type), std::move(term.sql)};
  return term;
}

Term Binder::bind_subquery(const ast::Expr& expr) {
  uses.needs_more = true;
  planner.take(Effort::kJob);
  Surroundings inside = around;
  inside.outer = this;
  const Relation rows = planner.query(*expr.query, inside);
  if (expr.form == Form::kExists) return {Kind::kBoolean, "(EXISTS " + rows.sql + ")"};
  if (rows.columns.size() != 1)
    fail_at(expr.place, ErrorKind::kInvalidInput, "this subquery must have one column");
  Term candidate = rows.columns.front().term;
  if (expr.form == Form::kSubquery) return {candidate.type, rows.sql};
  Term sought = bind(expr.arguments.front());
  planner.report_meeting(sought.type, candidate.type);
  const Term written = sought;
  at_place(expr.place, [&] { make_comparable(planner.context.environment, sought, candidate); });
  const Term& selected = rows.columns.front().term;
  if ((written.type.is_text() || selected.type.is_text()) && !candidate.type.is_text()) {
    sought.sql = keeping_nullness(written, sought);
    candidate.sql = keeping_nullness(selected, candidate);
  }
  return {Kind::kBoolean,
          absl::StrCat("(", sought.sql, " IN (SELECT ", candidate.sql, " FROM ", rows.sql, "))")};
}

std::string Binder::sort_sql(const std::string& sql, const ast::SortKey& key) {
  return absl::StrCat(sql, key.is_descending ? " DESC" : " ASC",
                      key.nulls_first ? " NULLS FIRST" : " NULLS LAST");
}

std::string Binder::signature(const ast::Expr& expr) const {
  if (const ScopeColumn* column = input.find(expr)) return column->term.sql;
  if (expr.form == Form::kLiteral) {
    const std::string text = expr.value.is_null() ? "" : printed(expr.value, expr.type);
    return absl::StrCat(expr.type.name(), " ", text.size(), ":", text);
  }
  std::string text = absl::StrCat(static_cast<int>(expr.form), expr.name.size(), ":", expr.name,
                                  expr.is_distinct ? " distinct " : " ", expr.type.name(), "(");
  // These are never taken to be the same as another.
  if (expr.query || expr.window) absl::StrAppend(&text, "@", expr.place.begin);
  for (const ast::Expr& argument : expr.arguments) absl::StrAppend(&text, signature(argument), ",");
  return text + ")";
}

}  // namespace skep::query
