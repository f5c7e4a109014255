#pragma once

#include <functional>
#include <vector>

#include "model/selector.h"
#include "store/partitions.h"

// Runs a `Selection` against the store, in order of name and in constant memory. SQL narrows by
// name only; the filter is evaluated here. Each throws if `selection.missing` applies.
namespace skep::store {

void select_partition_rows(const Snapshot& snapshot, const TableOutline& table,
                           const Selection& selection,
                           const std::function<void(const PartitionRow&)>& visit);

void select_partitions(const Snapshot& snapshot, const TableOutline& table,
                       const Selection& selection,
                       const std::function<void(PartitionRecord&)>& visit);

void select_partition_names(const Snapshot& snapshot, const TableOutline& table,
                            const Selection& selection,
                            const std::function<void(std::string_view)>& visit);

std::vector<PartitionRecord> selected_partitions(const Snapshot& snapshot,
                                                 const TableOutline& table,
                                                 const Selector& selector);

}  // namespace skep::store
