#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/syntax/query.h"

namespace skep::query::spark {

/// A statement whose query has syntax that only Spark runs, such as TRANSFORM.
struct ForeignStatement {
  std::string query;  ///< As it was written.
  /// The statement, with a query that the parser takes in its place.
  std::string frame;
  std::string feature;  ///< What only Spark runs.
  /// All that may be the name of one of its tables.
  std::vector<ast::TableName> names;
};

/// None unless it has such syntax, and is a query, a single INSERT or CREATE TABLE AS.
std::optional<ForeignStatement> find_foreign_query(std::string_view statement);

}  // namespace skep::query::spark
