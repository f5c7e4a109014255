#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/plan/plan.h"

namespace skep::query {

/// One column to be written.
struct Slot {
  Field field;
  std::optional<size_t> source;  ///< Among the query's columns. With none it is null.
  bool is_key = false;           ///< Of a dynamic partition.
  bool refuses_null = false;
};

/// Each takes the query's column at its own position.
std::vector<Slot> slots_for(const std::vector<Field>& columns);

/// The plan's rows, with a column for each slot. Those with the same keys come together, and keep
/// their order among themselves.
std::unique_ptr<Rows> converted_rows(Context& context, const Plan& plan,
                                     const std::vector<Slot>& slots);

}  // namespace skep::query
