#include "store/selection.h"

namespace skep::store {
namespace {

/// Offers each name that may be selected, until `take` has accepted `selection.limit` of them.
/// Only names from `selection.names` can be of partitions that do not exist.
void offer_names(const Snapshot& snapshot, const TableOutline& table, const Selection& selection,
                 const NameVisitor& take) {
  size_t taken = 0;
  const auto offer = [&](std::string_view name) {
    if (taken < selection.limit && take(name)) ++taken;
    return taken < selection.limit;
  };
  if (selection.names) {
    for (const std::string& name : *selection.names) offer(name);
    selection.check_found(taken);
    return;
  }
  if (selection.filter.selects_all()) {
    scan_partition_names(snapshot, table.id, "", offer);
    return;
  }

  std::vector<std::string> batch(kBatchRows);
  std::vector<std::string_view> names;
  const auto filter_batch = [&] {
    const RowSet rows = selection.filter.select(key_columns(table.keys, names), names.size());
    for (size_t row = 0; row < names.size(); ++row) {
      if (rows[row]) offer(names[row]);
    }
    names.clear();
  };
  scan_partition_names(snapshot, table.id, selection.name_prefix, [&](std::string_view name) {
    if (!name.starts_with(selection.name_prefix)) return false;
    names.emplace_back(batch[names.size()] = name);
    if (names.size() == kBatchRows) filter_batch();
    return taken < selection.limit;
  });
  filter_batch();
}

}  // namespace

void select_partitions(const Snapshot& snapshot, const TableOutline& table,
                       const Selection& selection,
                       const std::function<void(PartitionRecord&)>& visit) {
  if (!selection.names && selection.filter.selects_all()) {
    size_t taken = 0;
    scan_partitions(snapshot, table.id, "", [&](PartitionRecord& partition) {
      if (taken++ == selection.limit) return false;
      visit(partition);
      return true;
    });
    return;
  }
  offer_names(snapshot, table, selection, [&](std::string_view name) {
    auto partition = find_partition(snapshot, table.id, name);
    if (partition) visit(*partition);
    return partition.has_value();
  });
}

void select_partition_names(const Snapshot& snapshot, const TableOutline& table,
                            const Selection& selection,
                            const std::function<void(std::string_view)>& visit) {
  offer_names(snapshot, table, selection, [&](std::string_view name) {
    if (selection.names && !find_partition_id(snapshot, table.id, name)) return false;
    visit(name);
    return true;
  });
}

std::vector<PartitionRecord> selected_partitions(const Snapshot& snapshot,
                                                 const TableOutline& table,
                                                 const Selector& selector) {
  std::vector<PartitionRecord> partitions;
  select_partitions(snapshot, table, selector.resolve(table.keys), [&](PartitionRecord& partition) {
    partitions.push_back(std::move(partition));
  });
  return partitions;
}

}  // namespace skep::store
