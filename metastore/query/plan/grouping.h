#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "query/plan/binder.h"

namespace skep::query {

/// The keys and aggregates of one GROUP BY, each of which becomes a column. The aggregates are
/// collected as the clauses after it are bound.
class Grouping {
 public:
  /// With no keys. `rows` binds expressions over the rows before they are grouped.
  explicit Grouping(Binder& rows) : rows_(rows) {}

  void group_by(const ast::Select& select);

  /// For ORDER BY after DISTINCT, which can use only what the select list has.
  void close_with(const std::string& signature, Term column);

  [[nodiscard]] std::optional<Term> find_key(const ast::Expr& expr) const;
  /// Throws if it is not a key.
  [[nodiscard]] Term key_for(const ScopeColumn& column, const Place& place) const;
  Term aggregate(const ast::Expr& call, const Function& function);
  /// `grouping(keys)` or `grouping__id`.
  Term grouping_bits(const ast::Expr& expr);

  [[nodiscard]] const std::vector<std::string>& key_names() const { return key_names_; }
  [[nodiscard]] bool has_sets() const { return !sets_.empty(); }

  /// The groups of `from`, which is a FROM clause with its WHERE.
  [[nodiscard]] std::string sql(const std::string& from) const;

 private:
  std::string add_key(const ast::Expr& written, const ast::Select& select);
  Term add_output(const Term& term);

  Binder& rows_;
  bool is_closed_ = false;
  std::map<std::string, Term> keys_;  ///< By signature.
  std::vector<std::string> key_names_;
  std::string key_definitions_;
  std::string sets_;
  /// The number of each sorted row, since DuckDB's threads gather a group in any order.
  std::string position_;
  std::string arrival_;  ///< The ORDER BY that sorts them, if they have not come sorted.
  bool needs_position_ = false;
  std::map<std::string, Term> outputs_;  ///< By SQL.
};

/// The item that a number stands for in GROUP BY or ORDER BY, from 0. Nothing if `expr` is no
/// number.
std::optional<size_t> item_position(const ast::Expr& expr, size_t items);

}  // namespace skep::query
