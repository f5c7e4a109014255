#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "query/plan/planner.h"

namespace skep::query {

class Grouping;

/// Gives the expressions of one clause their types and their SQL.
class Binder {
 public:
  Binder(Planner& statement, const Surroundings& surroundings, const Relation& rows)
      : planner(statement), around(surroundings), input(rows) {}

  Term bind(const ast::Expr& expr);
  Term bind_column(const ScopeColumn& column, const Place& place);
  /// For WHERE, ON and HAVING.
  Term bind_condition(const ast::Expr& expr);
  /// The call of an aggregate or a generator.
  Term bind_function(const ast::Expr& call, const Function& function, std::string over = "",
                     std::string order = "");
  /// `sql direction NULLS ...`
  static std::string sort_sql(const std::string& sql, const ast::SortKey& key);

  /// The same for expressions that are the same but for how they name their columns.
  [[nodiscard]] std::string signature(const ast::Expr& expr) const;

  Planner& planner;
  const Surroundings& around;
  const Relation& input;

  /// If set, the input's columns can be used only through its keys and aggregates.
  Grouping* grouping = nullptr;
  /// If not set, window functions are refused.
  const std::vector<ast::NamedWindow>* windows = nullptr;
  /// The select list's names, which ORDER BY prefers to the input's, and HAVING falls back on.
  std::multimap<std::string, Term> aliases;
  bool prefers_aliases = false;

  /// If set, each volatile call becomes a column, which is defined here as `, call AS name`. DuckDB
  /// copies expressions as it rewrites them, and each copy would draw a value of its own.
  std::optional<std::string> drawn;

  /// What has been bound so far.
  struct Uses {
    std::vector<const ScopeColumn*> columns;
    std::vector<std::string> window_orders;  ///< Of each window, as in `Over`, without repeats.
    bool needs_more = false;  ///< Than those columns: it has a subquery, or is volatile.
  } uses;

 private:
  std::optional<Term> find_name(const ast::Expr& expr);
  std::optional<Term> find_alias(const ast::Expr& expr) const;
  Term bind_name(const ast::Expr& expr);
  Term bind_field(const ast::Expr& expr);
  Term bind_call(const ast::Expr& expr);
  Term bind_window(const ast::Expr& expr, const Function& function);
  Term bind_aggregate(const ast::Expr& expr, const Function& function);
  Term bind_subquery(const ast::Expr& expr);

  std::set<std::string> sums_;
};

/// Null unless `expr` calls a function of that role.
const Function* called_function(const ast::Expr& expr, Function::Role role);

/// Whether it has an aggregate that is not over a window, outside its subqueries.
bool has_aggregate(const ast::Expr& expr);
bool has_aggregate(const ast::Window& window);

}  // namespace skep::query
