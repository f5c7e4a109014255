#pragma once

#include <string>
#include <variant>
#include <vector>

#include "query/context/context.h"
#include "query/syntax/ddl/ddl.h"

namespace skep::query {

namespace spark {
class SparkDispatcher;
}  // namespace spark

using Statement = std::variant<ast::Query, ast::Insert, ast::Load, ast::Ddl>;

/// Takes EXPLAIN and its options, if they come next.
bool accept_explain(Parser& parser);

/// What the statement would read, run and write. It runs nothing and changes nothing.
/// `dispatcher` is null if Spark is not in use.
std::vector<std::string> explain(Context& context, const Statement& statement,
                                 spark::SparkDispatcher* dispatcher);

}  // namespace skep::query
