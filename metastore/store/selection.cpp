#include "store/selection.h"

namespace skep::store {
namespace {

/// Offers each name that passes the filter, up to the limit.
void offer_names(const Snapshot& snapshot, const TableOutline& table, const Selection& selection,
                 const std::function<void(std::string_view)>& take) {
  size_t taken = 0;
  const auto offer = [&](std::string_view name) {
    if (taken < selection.limit) take(name);
    return ++taken < selection.limit;
  };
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
  if (selection.names) {
    size_t found = 0;
    find_partitions(snapshot, table.id, *selection.names, [&](PartitionRecord& partition) {
      if (found++ < selection.limit) visit(partition);
    });
    selection.check_found(found);
    return;
  }
  std::vector<std::string> names;
  const auto read_batch = [&] {
    find_partitions(snapshot, table.id, names, visit);
    names.clear();
  };
  offer_names(snapshot, table, selection, [&](std::string_view name) {
    names.emplace_back(name);
    if (names.size() == kBatchRows) read_batch();
  });
  read_batch();
}

void select_partition_names(const Snapshot& snapshot, const TableOutline& table,
                            const Selection& selection,
                            const std::function<void(std::string_view)>& visit) {
  if (!selection.names) {
    offer_names(snapshot, table, selection, visit);
    return;
  }
  size_t found = 0;
  find_partition_ids(snapshot, table.id, *selection.names,
                     [&](std::string_view name, std::int64_t /*id*/) {
                       if (found++ < selection.limit) visit(name);
                     });
  selection.check_found(found);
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
