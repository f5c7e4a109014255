#pragma once

#include <vector>

#include "query/handlers/handler.h"
#include "query/plan/binder.h"

namespace skep::query {

/// What a condition on one column alone says of it in a storage handler's terms, as far as that is
/// sure. Each of them rejects null. Their `column` is left to the caller.
std::vector<Predicate> predicates_of(Binder& binder, const ast::Expr& condition);

}  // namespace skep::query
