#pragma once

#include "model/selector.h"
#include "support/expressions.h"
#include "target.h"

namespace skep::test {

/// Runs a selector on a table with a key of every type.
inline void check_selection(const Selector& selector) {
  static const ExpressionTable kTable;
  const Selection selection = selector.resolve(kTable.keys);
  const std::vector<std::string_view> names(kTable.names.begin(), kTable.names.end());
  const RowSet rows = selection.filter.select(key_columns(kTable.keys, names), names.size());
  for (size_t row = 0; row < names.size(); ++row)
    ensure(!rows[row] || names[row].starts_with(selection.name_prefix),
           "narrowing by name loses no partition");
}

}  // namespace skep::test
