#pragma once

#include <span>

#include "query/plan/binder.h"

namespace skep::query {

/// Binds a WHERE or an ON. Each of its parts that is about partition keys alone is also given to
/// their tables, if its columns are among `filtered`: those whose rows are dropped where it fails.
/// So is each that is about one column of a table with a storage handler.
Term bind_filter(Binder& binder, const ast::Expr& condition, std::span<const ScopeColumn> filtered);

}  // namespace skep::query
