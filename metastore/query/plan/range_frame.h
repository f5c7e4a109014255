#pragma once

#include <optional>
#include <string>

#include "query/engine/engine.h"
#include "query/syntax/query.h"

namespace skep::query {

/// A RANGE frame with a distance, which Hive measures otherwise than standard SQL does.
class RangeFrame {
 public:
  /// `key` is the value of `order`. Throws for a type that has no distances.
  RangeFrame(const ast::Frame& frame, const ast::SortKey& order, const Term& key);

  /// The key as a number that is wide enough to take any distance.
  [[nodiscard]] const std::string& key() const { return key_; }
  /// What follows `RANGE BETWEEN`.
  [[nodiscard]] std::string bounds() const;
  /// The same for the rows whose key is null, if `bounds` would not do for them.
  [[nodiscard]] std::optional<std::string> null_bounds() const;

 private:
  [[nodiscard]] std::string bound(const ast::Bound& bound, ast::Bound::Side outward) const;
  [[nodiscard]] std::string distance(std::int64_t amount, bool is_down, bool is_past) const;

  const ast::Frame& frame_;
  const ast::SortKey& order_;
  Type type_;
  std::string key_;
};

/// As standard SQL has it.
std::string bound_sql(const ast::Bound& bound);

}  // namespace skep::query
