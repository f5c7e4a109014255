#pragma once

#include "query/plan/binder.h"

namespace skep::query {

/// A query of the form `kSelect`, with its ORDER BY and LIMIT.
Relation plan_select(Planner& planner, const ast::Query& query, const Surroundings& around);

/// Applies the ORDER BY and LIMIT of a query of another form to its rows.
Relation sort_and_limit(Planner& planner, const ast::Query& query, const Surroundings& around,
                        Relation rows);

/// `from` with the rows that a generator makes of each of its own, and the generator's columns.
/// With `keeps_all`, a row that makes none is kept, beside nulls.
Relation generate(Binder& binder, const ast::Expr& call, const std::vector<std::string>& names,
                  const std::function<std::string()>& from, bool keeps_all);

/// `from`, with a column for each volatile call that the binder has met.
std::string with_draws(const Binder& binder, const std::string& from);

}  // namespace skep::query
