#include "query/plan/select.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/text.h"
#include "query/engine/sql_text.h"
#include "query/plan/grouping.h"
#include "query/plan/pruning.h"
#include "query/plan/window.h"
#include "query/syntax/parser.h"

namespace skep::query {
namespace {

using Form = ast::Expr::Form;

const std::vector<ast::SortKey>& sort_keys(const ast::Query& query) {
  return query.order_by.empty() ? query.sort_by : query.order_by;
}

bool is_grouped(const ast::Query& query) {
  const ast::Select& select = query.select;
  const auto test = [](const auto& part) { return has_aggregate(part); };
  return !select.group_by.empty() || select.grouping != ast::Select::Grouping::kPlain ||
         (select.having && has_aggregate(*select.having)) ||
         std::ranges::any_of(select.items, test, &ast::SelectItem::expr) ||
         std::ranges::any_of(select.windows, test, &ast::NamedWindow::window);
}

std::string ascending(const std::vector<std::string>& keys) {
  return absl::StrJoin(keys, ", ", [](std::string* out, const std::string& key) {
    *out += Binder::sort_sql(key, {});
  });
}

/// ORDER BY and LIMIT. We are one reducer, so SORT BY is ORDER BY, and DISTRIBUTE BY does nothing.
/// `natural` has the keys that a reducer would have met the rows by; we sort only where that shows.
std::string closing_clauses(Binder& binder, const ast::Query& query,
                            const std::vector<ScopeColumn>& outputs, const std::string& natural) {
  Planner& planner = binder.planner;
  if (!sort_keys(query).empty() || !query.distribute_by.empty()) planner.take(Effort::kJob);
  if (query.limit) planner.is_unsteady = true;
  binder.aliases.clear();
  for (const ScopeColumn& output : outputs) binder.aliases.emplace(output.name, output.term);
  binder.prefers_aliases = true;
  for (const ast::Expr& key : query.distribute_by) {
    if (key.form != Form::kStar) binder.bind(key);
  }
  std::vector<std::string> keys;
  for (const ast::SortKey& key : sort_keys(query)) {
    if (key.expr.form == Form::kStar) {
      for (const ScopeColumn& output : outputs)
        keys.push_back(Binder::sort_sql(output.term.sql, key));
      continue;
    }
    const bool counts = !query.order_by.empty() && planner.context.settings.orders_by_position;
    const auto position = counts ? item_position(key.expr, outputs.size()) : std::nullopt;
    const Term term = position ? outputs[*position].term : binder.bind(key.expr);
    if (!term.is_constant) keys.push_back(Binder::sort_sql(term.sql, key));
  }
  if (keys.empty() && !natural.empty() && (query.limit || &query == planner.outermost))
    keys = {natural};
  std::string sql = keys.empty() ? "" : " ORDER BY " + absl::StrJoin(keys, ", ");
  if (query.limit) absl::StrAppend(&sql, " LIMIT ", *query.limit, " OFFSET ", query.offset);
  return sql;
}

/// Gives each column a new name, so that its SQL can be used outside.
Relation project(Planner& planner, std::vector<ScopeColumn> columns, std::string_view keyword,
                 const std::string& rest) {
  std::vector<std::string> items;
  for (ScopeColumn& column : columns) {
    if (column.term.is_constant) column.constant = column.term;
    Term named = planner.new_column(column.term.type);
    items.push_back(column.term.sql + " AS " + named.sql);
    column.term = std::move(named);
  }
  return {absl::StrCat("(", keyword, " ", absl::StrJoin(items, ", "), " FROM ", rest, ")"),
          std::move(columns)};
}

Relation close(Binder& binder, const ast::Query& query, Relation rows,
               const std::string& natural = "") {
  const std::string clauses = closing_clauses(binder, query, rows.columns, natural);
  if (clauses.empty()) return rows;
  if (query.limit) rows.forget_origins();
  Relation result = project(binder.planner, std::move(rows.columns), "SELECT", rows.sql + clauses);
  result.is_sorted = rows.is_sorted || !sort_keys(query).empty();
  return result;
}

class SelectPlanner {
 public:
  SelectPlanner(Planner& planner, const ast::Query& query, const Surroundings& around)
      : planner_(planner),
        query_(query),
        select_(query.select),
        input_(select_.from ? planner.from(*select_.from, around) : Relation{"(SELECT 1)"}),
        rows_(planner, around, input_),
        items_(planner, around, input_) {}

  Relation plan() {
    rows_.drawn = items_.drawn = "";
    if (select_.where) from_ = " WHERE " + bind_filter(rows_, *select_.where, input_.columns).sql;
    from_.insert(0, with_draws(rows_, input_.sql));
    rows_.drawn = "";
    if (is_grouped(query_)) {
      items_.grouping = &grouping_.emplace(rows_);
      grouping_->group_by(select_);
    } else if (select_.having) {
      fail_at(select_.having->place, ErrorKind::kInvalidInput,
              "HAVING needs GROUP BY or an aggregate");
    }
    const ast::SelectItem& first = select_.items.front();
    if (select_.items.size() == 1 &&
        called_function(first.expr, Function::Role::kGenerator) != nullptr)
      return plan_generator(first);

    items_.windows = &select_.windows;
    for (const ast::SelectItem& item : select_.items) add_item(item);
    bind_having();
    planner_.take(effort());
    if (select_.is_distinct) return plan_distinct();
    name_casts();
    const std::string clauses = closing_clauses(items_, query_, outputs_, natural_order());
    name_windows();
    Relation result = project(planner_, outputs_, "SELECT", source() + clauses);
    if (query_.limit || !passes_filters()) result.forget_origins();
    result.is_sorted =
        !sort_keys(query_).empty() || (input_.is_sorted && !grouping_ && !has_window());
    return result;
  }

 private:
  [[nodiscard]] bool has_window() const { return !items_.uses.window_orders.empty(); }

  [[nodiscard]] std::string natural_order() const {
    if (has_window()) return items_.uses.window_orders.back();
    return grouping_ ? ascending(grouping_->key_names()) : "";
  }

  [[nodiscard]] Effort effort() const {
    if (grouping_ || select_.is_distinct || has_window()) return Effort::kJob;
    const auto is_plain = [&](const ScopeColumn& output) {
      return output.term.is_constant ||
             std::ranges::any_of(input_.columns, [&](const ScopeColumn& column) {
               return column.term.sql == output.term.sql;
             });
    };
    return select_.where || !std::ranges::all_of(outputs_, is_plain) ? Effort::kRows
                                                                     : Effort::kColumns;
  }

  /// Whether dropping rows of the input does no more than drop the same rows of the output.
  [[nodiscard]] bool passes_filters() const {
    return !has_window() && !(grouping_ && grouping_->has_sets());
  }

  /// What the select list reads. Only when all is bound are the aggregates known.
  [[nodiscard]] std::string source() const {
    return with_draws(items_, grouping_ ? grouping_->sql(with_draws(rows_, from_)) : from_) +
           having_;
  }

  void bind_having() {
    if (!select_.having) return;
    Binder binder(planner_, items_.around, input_);
    binder.grouping = items_.grouping;
    for (const ScopeColumn& output : outputs_) binder.aliases.emplace(output.name, output.term);
    having_ = " WHERE " + binder.bind_condition(*select_.having).sql;
  }

  void add_item(const ast::SelectItem& item) {
    const ast::Expr& expr = item.expr;
    if (item.aliases.size() > 1)
      fail_at(expr.place, ErrorKind::kInvalidInput, "only a generator can have several aliases");
    if (expr.form == Form::kStar) {
      add_columns(input_.expand(expr), expr.place);
    } else if (is_pattern(expr)) {
      add_columns(matching_columns(expr), expr.place);
    } else {
      ScopeColumn output{.name = absl::StrCat("_c", outputs_.size()), .term = items_.bind(expr)};
      if (expr.form == Form::kName || expr.form == Form::kField) output.name = expr.name;
      if (const ScopeColumn* column = input_.find(expr)) {
        output.origins = column->origins;
        output.constant = column->constant;
        if (expr.form == Form::kField && item.aliases.empty()) output.qualifier = column->qualifier;
      }
      if (!item.aliases.empty()) output.name = item.aliases.front();
      // A window over groups may name an earlier item.
      if (grouping_ && !item.aliases.empty()) items_.aliases.emplace(output.name, output.term);
      if (item.aliases.empty()) unaliased_.emplace(outputs_.size(), &expr);
      outputs_.push_back(std::move(output));
      signatures_.push_back(items_.signature(expr));
    }
  }

  /// A cast keeps the name of a column that comes straight from a table.
  void name_casts() {
    if (grouping_ || has_window() || !select_.from || select_.from->form != ast::From::Form::kTable)
      return;
    for (const auto& [index, expr] : unaliased_) {
      const bool is_interval =
          expr->type.kind == Kind::kYearMonth || expr->type.kind == Kind::kDayTime;
      if (expr->form != Form::kCast || is_interval) continue;
      const ScopeColumn* column = input_.find(expr->arguments.front());
      if (column != nullptr && column->read != nullptr) offer_name(index, column->name);
    }
  }

  /// Inside a statement Hive's optimizer still knows them by their positions.
  void name_windows() {
    if (&query_ != planner_.outermost) return;
    const auto names = window_names(items_, select_);
    for (const auto& [index, expr] : unaliased_) {
      if (names.contains(expr)) offer_name(index, names.at(expr));
    }
  }

  void offer_name(size_t index, const std::string& name) {
    if (std::ranges::count(outputs_, name, &ScopeColumn::name) == 0) outputs_[index].name = name;
  }

  void add_columns(const std::vector<const ScopeColumn*>& columns, const Place& place) {
    std::vector<std::string> spelled;
    for (const ScopeColumn* column : columns) {
      outputs_.push_back(
          {column->qualifier, column->name, items_.bind_column(*column, place), column->origins});
      outputs_.back().constant = column->constant;
      outputs_.back().is_unnamed_key = column->is_unnamed_key;
      signatures_.push_back(column->term.sql);
      spelled.push_back((column->qualifier.empty() ? "" : quoted_name(column->qualifier) + ".") +
                        quoted_name(column->name));
    }
    planner_.expand(items_.around, place, " " + absl::StrJoin(spelled, ", ") + " ");
  }

  [[nodiscard]] bool is_pattern(const ast::Expr& expr) const {
    return expr.is_quoted && lower_case(planner_.context.settings.quoted_identifiers) == "none" &&
           (expr.form == Form::kName || expr.form == Form::kField) &&
           expr.name.find_first_of("()[]{}.*+?|^$\\") != std::string::npos;
  }

  std::vector<const ScopeColumn*> matching_columns(const ast::Expr& pattern) {
    Environment& environment = planner_.context.environment;
    std::vector<const ScopeColumn*> columns =
        input_.expand({.place = pattern.place,
                       .name = pattern.form == Form::kField ? pattern.arguments[0].name : ""});
    std::erase_if(columns, [&](const ScopeColumn* column) {
      const Term matches = call_function(environment, "rlike",
                                         {literal({column->name}, Kind::kString),
                                          literal({"^(?:" + pattern.name + ")$"}, Kind::kString)});
      return !environment.execution.constant(matches)->boolean();
    });
    if (columns.empty())
      fail_at(pattern.place, ErrorKind::kInvalidInput, "no column matches ", pattern.name);
    return columns;
  }

  Relation plan_distinct() {
    Relation result = project(planner_, outputs_, "SELECT DISTINCT", source());
    if (!passes_filters()) result.forget_origins();
    Grouping kept(rows_);
    std::vector<std::string> names;
    for (size_t i = 0; i < signatures_.size(); ++i) {
      kept.close_with(signatures_[i], result.columns[i].term);
      names.push_back(result.columns[i].term.sql);
    }
    Binder binder(planner_, items_.around, input_);
    binder.grouping = &kept;
    return close(binder, query_, std::move(result), ascending(names));
  }

  Relation plan_generator(const ast::SelectItem& item) {
    bind_having();
    const Relation made =
        generate(items_, item.expr, item.aliases, [&] { return source(); }, false);
    return sort_and_limit(planner_, query_, items_.around,
                          project(planner_, made.columns,
                                  select_.is_distinct ? "SELECT DISTINCT" : "SELECT", made.sql));
  }

  Planner& planner_;
  const ast::Query& query_;
  const ast::Select& select_;
  Relation input_;
  Binder rows_;   ///< Before grouping.
  Binder items_;  ///< After it.
  std::optional<Grouping> grouping_;
  std::string from_;
  std::string having_;
  std::vector<ScopeColumn> outputs_;
  std::vector<std::string> signatures_;
  std::map<size_t, const ast::Expr*> unaliased_;  ///< By their places among the outputs.
};

}  // namespace

std::string with_draws(const Binder& binder, const std::string& from) {
  const std::string drawn = binder.drawn.value_or("");
  return drawn.empty() ? from : absl::StrCat("(SELECT *", drawn, " FROM ", from, ")");
}

Relation plan_select(Planner& planner, const ast::Query& query, const Surroundings& around) {
  return SelectPlanner(planner, query, around).plan();
}

Relation sort_and_limit(Planner& planner, const ast::Query& query, const Surroundings& around,
                        Relation rows) {
  const Relation input = rows;
  Binder binder(planner, around, input);
  return close(binder, query, std::move(rows));
}

Relation generate(Binder& binder, const ast::Expr& call, const std::vector<std::string>& names,
                  const std::function<std::string()>& from, bool keeps_all) {
  const Function* function = called_function(call, Function::Role::kGenerator);
  if (function == nullptr) {
    fail_at(call.place, ErrorKind::kUnsupported, call.name,
            " is not a built-in function that generates rows");
  }
  const Term made = binder.bind_function(call, *function);
  const std::vector<Field>& fields = made.type.element().fields;
  if (!names.empty() && names.size() != fields.size()) {
    fail_at(call.place, ErrorKind::kInvalidInput, call.name, " gives ", fields.size(),
            " column(s), but there are ", names.size(), " alias(es)");
  }
  const std::string list = binder.planner.new_column(made.type).sql;
  const std::string row = binder.planner.new_column(made.type.element()).sql;
  const std::string elements =
      keeps_all ? absl::StrCat("CASE WHEN len(", list, ") > 0 THEN ", list, " ELSE [NULL] END")
                : list;
  Relation result{absl::StrCat("(SELECT *, unnest(", elements, ") AS ", row, " FROM (SELECT *, ",
                               made.sql, " AS ", list, " FROM ", from(), "))")};
  for (size_t i = 0; i < fields.size(); ++i) {
    result.columns.push_back({.name = names.empty() ? lower_case(fields[i].name) : names[i],
                              .term = {fields[i].type, absl::StrCat("struct_extract(", row, ", '",
                                                                    sql_field(i), "')")}});
  }
  return result;
}

}  // namespace skep::query
