#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/plan/binder.h"

namespace skep::query {

struct Over {
  std::string sql;    ///< ` OVER (...)`
  std::string order;  ///< The keys that Hive sorts the rows by, as they would follow ORDER BY.
  /// If not empty, the rows in which this is null take `null_sql` in place of `sql`.
  std::string range_key;
  std::string null_sql;
};

/// For a call that has a window.
Over over_clause(Binder& binder, const ast::Expr& call, const std::vector<ast::NamedWindow>& named);

/// Hive's names for the window calls of a select list, such as `rank_window_0`. It computes one
/// partitioning after another, and only the calls of the last keep their names. None has one if
/// any is over aggregates.
std::map<const ast::Expr*, std::string> window_names(const Binder& binder,
                                                     const ast::Select& select);

}  // namespace skep::query
