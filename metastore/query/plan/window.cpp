#include "query/plan/window.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>

#include "query/plan/range_frame.h"

namespace skep::query {
namespace {

/// With what it lacks taken from the windows that it refers to.
ast::Window complete_window(const ast::Expr& call, const std::vector<ast::NamedWindow>& named) {
  ast::Window window = *call.window;
  for (size_t steps = 0; !window.base.empty(); ++steps) {
    const auto found = std::ranges::find(named, window.base, &ast::NamedWindow::name);
    if (found == named.end() || steps == named.size()) {
      fail_at(call.place, ErrorKind::kInvalidInput, "the window ", window.base,
              found == named.end() ? " is not defined" : " refers to itself");
    }
    const ast::Window& base = found->window;
    if (window.partition_by.empty()) window.partition_by = base.partition_by;
    if (window.order_by.empty()) window.order_by = base.order_by;
    if (!window.frame) window.frame = base.frame;
    window.base = base.base;
  }
  return window;
}

void find_window_calls(const ast::Expr& expr, std::vector<const ast::Expr*>& calls) {
  if (expr.window) calls.push_back(&expr);
  for (const ast::Expr& argument : expr.arguments) find_window_calls(argument, calls);
}

/// The same for windows that differ only in their frames.
std::string partitioning(const Binder& binder, const ast::Window& window) {
  std::string text;
  for (const ast::Expr& key : window.partition_by) text += binder.signature(key) + ",";
  for (const ast::SortKey& key : window.order_by)
    text += Binder::sort_sql(binder.signature(key.expr), key) + ",";
  return text;
}

}  // namespace

std::map<const ast::Expr*, std::string> window_names(const Binder& binder,
                                                     const ast::Select& select) {
  std::vector<const ast::Expr*> calls;
  for (const ast::SelectItem& item : select.items) find_window_calls(item.expr, calls);
  std::map<const ast::Expr*, std::string> names;
  if (std::ranges::any_of(calls, [](const ast::Expr* call) { return has_aggregate(*call); }))
    return names;
  std::set<std::string> seen;
  std::string last;
  for (size_t i = 0; i < calls.size(); ++i) {
    const std::string keys = partitioning(binder, complete_window(*calls[i], select.windows));
    if (seen.insert(keys).second) {
      last = keys;
      names.clear();
    }
    if (keys == last) names[calls[i]] = absl::StrCat(calls[i]->name, "_window_", i);
  }
  return names;
}

Over over_clause(Binder& binder, const ast::Expr& call,
                 const std::vector<ast::NamedWindow>& named) {
  const ast::Window window = complete_window(call, named);
  const std::optional<ast::Frame>& frame = window.frame;
  const bool measures = frame && frame->is_range && (frame->start.distance || frame->end.distance);
  if (measures && window.order_by.size() != 1)
    fail_at(call.place, ErrorKind::kInvalidInput, "RANGE with a distance needs one ORDER BY key");

  std::vector<std::string> partition;
  std::vector<std::string> arrival;
  for (const ast::Expr& key : window.partition_by) {
    const Term term = binder.bind(key);
    partition.push_back(term.sql);
    if (!term.is_constant) arrival.push_back(Binder::sort_sql(term.sql, {}));
  }
  std::optional<RangeFrame> range;
  std::vector<std::string> order;
  for (const ast::SortKey& key : window.order_by) {
    const Term term = binder.bind(key.expr);
    order.push_back(
        Binder::sort_sql(measures ? range.emplace(*frame, key, term).key() : term.sql, key));
    if (!term.is_constant) arrival.push_back(Binder::sort_sql(term.sql, key));
  }

  Over over{.sql = " OVER (", .order = absl::StrJoin(arrival, ", ")};
  if (!partition.empty()) over.sql += "PARTITION BY " + absl::StrJoin(partition, ", ");
  if (!order.empty()) over.sql += " ORDER BY " + absl::StrJoin(order, ", ");
  if (frame) over.sql += frame->is_range ? " RANGE BETWEEN " : " ROWS BETWEEN ";
  if (range) {
    if (const std::optional<std::string> bounds = range->null_bounds()) {
      over.range_key = range->key();
      over.null_sql = over.sql + *bounds + ")";
    }
    over.sql += range->bounds();
  } else if (frame) {
    over.sql += bound_sql(frame->start) + " AND " + bound_sql(frame->end);
  }
  over.sql += ")";
  return over;
}

}  // namespace skep::query
