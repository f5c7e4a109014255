#include "query/plan/range_frame.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

namespace skep::query {
namespace {

using Side = ast::Bound::Side;

std::string wide_key(const Term& key, const Place& place) {
  if (key.type.is_integer()) return "CAST(" + key.sql + " AS HUGEINT)";
  if (key.type.is_floating()) return "CAST(" + key.sql + " AS DOUBLE)";
  if (key.type.kind == Kind::kDecimal)
    return absl::StrCat("CAST(", key.sql, " AS DECIMAL(38,", key.type.scale, "))");
  if (key.type.kind == Kind::kDate) return "(" + key.sql + " - DATE '1970-01-01')";
  if (key.type.kind == Kind::kTimestamp) return key.sql;
  fail_at(place, ErrorKind::kUnsupported, "RANGE with a distance is not supported over ",
          key.type.name());
}

}  // namespace

std::string bound_sql(const ast::Bound& bound) {
  if (bound.side == Side::kCurrentRow) return "CURRENT ROW";
  return absl::StrCat(bound.distance ? absl::StrCat(*bound.distance) : "UNBOUNDED",
                      bound.side == Side::kPreceding ? " PRECEDING" : " FOLLOWING");
}

RangeFrame::RangeFrame(const ast::Frame& frame, const ast::SortKey& order, const Term& key)
    : frame_(frame), order_(order), type_(key.type), key_(wide_key(key, order.expr.place)) {}

std::string RangeFrame::bounds() const {
  return bound(frame_.start, Side::kPreceding) + " AND " + bound(frame_.end, Side::kFollowing);
}

/// A frame that starts after its row, or ends before it, leaves out the rows at just that distance.
std::string RangeFrame::bound(const ast::Bound& bound, Side outward) const {
  if (!bound.distance) return bound_sql(bound);
  const bool precedes = bound.side == Side::kPreceding;
  return distance(*bound.distance, precedes != order_.is_descending, bound.side != outward) +
         (precedes ? " PRECEDING" : " FOLLOWING");
}

/// To the farthest key that is within `amount`, or to the nearest that `is_past` it. Hive drops the
/// fraction of a decimal distance, and counts a timestamp's whole milliseconds.
std::string RangeFrame::distance(std::int64_t amount, bool is_down, bool is_past) const {
  if (type_.is_floating() && is_past) {
    return absl::Substitute(
        "(CASE WHEN isfinite($0) THEN greatest(nextafter(CAST($1 AS DOUBLE), 'inf'::DOUBLE), "
        "abs(nextafter($0 $2 $1, '$2inf'::DOUBLE) - $0)) ELSE $1 END)",
        key_, amount, is_down ? "-" : "+");
  }
  if (type_.kind == Kind::kTimestamp) {
    const std::string below = "coalesce((" + key_ + " % 1000000 + 1000000) % 1000000, 0)";
    return absl::StrCat("(CAST(", amount, " AS HUGEINT) * 1000000000 + ",
                        is_down ? "" : "999999 - ", below, is_past ? " + 1)" : ")");
  }
  if (is_past) return absl::StrCat(static_cast<std::uint64_t>(amount) + 1);
  if (type_.scale == 0) return absl::StrCat(amount);
  return absl::StrCat("CAST('", amount, ".", std::string(type_.scale, '9'), "' AS DECIMAL(38,",
                      type_.scale, "))");
}

/// Hive takes it that nulls come first in ascending order and last in descending, even if they do
/// not. And for it they are never at a distance from each other.
std::optional<std::string> RangeFrame::null_bounds() const {
  const bool descends = order_.is_descending;
  const bool starts_after = frame_.start.side == Side::kFollowing;
  const bool ends_before = frame_.end.side == Side::kPreceding;
  if (!starts_after && !ends_before && order_.nulls_first != descends) return std::nullopt;
  if (starts_after ? descends : ends_before && !descends)
    return "CURRENT ROW AND CURRENT ROW EXCLUDE GROUP";
  const bool from_first =
      frame_.start.side == Side::kPreceding && (!frame_.start.distance || !descends);
  const bool to_last = frame_.end.side != Side::kCurrentRow && (!frame_.end.distance || descends);
  return absl::StrCat(from_first ? "UNBOUNDED PRECEDING" : "CURRENT ROW", " AND ",
                      to_last ? "UNBOUNDED FOLLOWING" : "CURRENT ROW",
                      starts_after ? " EXCLUDE GROUP" : "");
}

}  // namespace skep::query
