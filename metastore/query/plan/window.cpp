#include "query/plan/window.h"

#include <absl/strings/str_join.h>

#include <algorithm>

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

std::string bound_sql(const ast::Bound& bound) {
  if (bound.side == ast::Bound::Side::kCurrentRow) return "CURRENT ROW";
  return absl::StrCat(bound.distance ? absl::StrCat(*bound.distance) : "UNBOUNDED",
                      bound.side == ast::Bound::Side::kPreceding ? " PRECEDING" : " FOLLOWING");
}

/// A number that is wide enough to take any distance: days for a date, seconds for a timestamp.
std::string range_key(const Term& key, const Place& place) {
  if (key.type.is_integer()) return "CAST(" + key.sql + " AS HUGEINT)";
  if (key.type.is_floating()) return "CAST(" + key.sql + " AS DOUBLE)";
  if (key.type.kind == Kind::kDecimal)
    return absl::StrCat("CAST(", key.sql, " AS DECIMAL(38,", key.type.scale, "))");
  if (key.type.kind == Kind::kDate) return "(" + key.sql + " - DATE '1970-01-01')";
  if (key.type.kind == Kind::kTimestamp)
    return "(CAST(" + key.sql + " AS DECIMAL(29,0)) * 0.000000001)";
  fail_at(place, ErrorKind::kUnsupported, "RANGE with a distance is not supported over ",
          key.type.name());
}

}  // namespace

std::string over_clause(Binder& binder, const ast::Expr& call,
                        const std::vector<ast::NamedWindow>& named) {
  const ast::Window window = complete_window(call, named);
  const std::optional<ast::Frame>& frame = window.frame;
  const bool measures = frame && frame->is_range && (frame->start.distance || frame->end.distance);
  if (measures && window.order_by.size() != 1)
    fail_at(call.place, ErrorKind::kInvalidInput, "RANGE with a distance needs one ORDER BY key");

  std::vector<std::string> partition;
  partition.reserve(window.partition_by.size());
  for (const ast::Expr& key : window.partition_by) partition.push_back(binder.bind(key).sql);
  std::vector<std::string> order;
  for (const ast::SortKey& key : window.order_by) {
    const Term term = binder.bind(key.expr);
    order.push_back(Binder::sort_sql(measures ? range_key(term, call.place) : term.sql, key));
  }

  std::string sql = " OVER (";
  if (!partition.empty()) absl::StrAppend(&sql, "PARTITION BY ", absl::StrJoin(partition, ", "));
  if (!order.empty()) absl::StrAppend(&sql, " ORDER BY ", absl::StrJoin(order, ", "));
  if (frame) {
    absl::StrAppend(&sql, frame->is_range ? " RANGE" : " ROWS", " BETWEEN ",
                    bound_sql(frame->start), " AND ", bound_sql(frame->end));
  }
  return sql + ")";
}

}  // namespace skep::query
