#pragma once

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

}  // namespace skep::query
