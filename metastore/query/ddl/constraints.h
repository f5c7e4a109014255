#pragma once

#include <span>

#include "query/context/context.h"
#include "query/syntax/ddl/ddl.h"

namespace skep::query::ddl {

/// As the metastore takes them. Throws for one that does not fit the table.
hms::SQLAllTableConstraints stored_constraints(Context& context, const hms::Table& table,
                                               std::span<const ast::Constraint> constraints);

}  // namespace skep::query::ddl
