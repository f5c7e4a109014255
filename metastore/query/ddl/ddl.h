#pragma once

#include <memory>

#include "query/context/context.h"
#include "query/syntax/ddl/ddl.h"

namespace skep::query {

/// Null for a statement that has no rows.
std::unique_ptr<Rows> run_ddl(Context& context, const ast::Ddl& statement);

}  // namespace skep::query
