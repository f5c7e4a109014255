#pragma once

#include <string>
#include <vector>

#include "query/plan/binder.h"

namespace skep::query {

/// ` OVER (...)` for a call that has a window.
std::string over_clause(Binder& binder, const ast::Expr& call,
                        const std::vector<ast::NamedWindow>& named);

}  // namespace skep::query
