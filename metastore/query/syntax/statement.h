#pragma once

#include <variant>

#include "query/syntax/parser.h"

namespace skep::query {

namespace ast {

/// A statement that reads or writes rows.
using Dml = std::variant<Query, Insert, Load>;

}  // namespace ast

/// For all that is not DDL. Hive's other statements are refused by name.
ast::Dml parse_dml(Parser& parser);

}  // namespace skep::query
