#include "catalog/announce.h"
#include "catalog/disposal.h"
#include "catalog/left_behind.h"
#include "catalog/partitions.h"
#include "catalog/tables_drop.h"
#include "store/selection.h"

namespace skep::catalog {
namespace {

void drop_partitions(const Context& context, Transaction& transaction, Disposal& disposal,
                     const store::TableOutline& table,
                     const std::vector<store::PartitionRecord>& partitions,
                     const DropOptions& options) {
  const bool purge = purges(table, options);
  const bool discards = discards_files(table, options);
  store::PartitionWriter writer(transaction, table);
  if (!discards) {
    leave_files(transaction, table, partitions);
    writer.remove(partitions);
  }
  for (const store::PartitionRecord& partition : partitions) {
    store::TrashEntry entry = trash_entry_for(table);
    entry.kind = store::trash_kind::kPartition;
    entry.partition = partition.name;
    entry = disposal.open_entry(transaction, entry, purge);
    store::keep_dropped_partition(transaction, entry.id, partition);
    if (!discards) {
      if (!table.is_view()) note_staying_files(transaction, entry.id, partition.location(table));
      continue;
    }
    // One by one, so that a directory that several share goes with the last of them.
    writer.remove(partition);
    const Directory& directory = disposal.directory(files_location(table, partition));
    const Directory& base = disposal.directory(base_location(table));
    disposal.discard(
        transaction, entry.id,
        {directory.location, other_user(context, transaction, directory, table, base, partition),
         purge, table.location});
  }
  writer.finish();
  Announcer(context, transaction).about_partitions(event::kDropPartition, table, partitions);
}

}  // namespace

std::vector<hms::Partition> Partitions::drop(const Caller& caller, const TableName& table,
                                             const Selector& selector, const Drop& drop) const {
  return retry([&] {
    Disposal disposal(context_, caller);
    store::TableOutline outline{.name = table};
    disposal.inspect(context_.store.read([&](const Snapshot& snapshot) {
      outline = store::require_table(snapshot, table);
      std::vector<std::string> locations;
      if (!discards_files(outline, drop.options)) return locations;
      locations.push_back(base_location(outline));
      store::select_partitions(
          snapshot, outline, selector.resolve(outline.keys),
          [&](const auto& partition) { locations.push_back(files_location(outline, partition)); });
      return locations;
    }));
    auto dropped = context_.store.write([&](Transaction& transaction) {
      outline = store::require_table(transaction, table);
      auto partitions = store::selected_partitions(transaction, outline, selector);
      if (partitions.size() < drop.at_least)
        fail(ErrorKind::kNoSuchObject, "Some partitions to drop are missing");
      drop_partitions(context_, transaction, disposal, outline, partitions, drop.options);
      if (!drop.returns_partitions) partitions.clear();
      return store::assemble_partitions(transaction, outline, std::move(partitions));
    });
    disposal.finish([&](const Snapshot& snapshot, const Directory& left) {
      return other_user(context_, snapshot, left, outline,
                        disposal.directory(base_location(outline)), {});
    });
    return dropped;
  });
}

}  // namespace skep::catalog
