#include "catalog/partitions.h"

#include <skep/partition_name.h>

#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/file_counts.h"
#include "catalog/left_behind.h"
#include "catalog/partition_rows.h"
#include "catalog/sharing.h"
#include "catalog/statistics.h"
#include "store/selection.h"

namespace skep::catalog {
namespace {

constexpr size_t kPartitionsAtOnce = 1000;

/// The stored rows of the partitions that a call alters. It may name one twice.
class Altered {
 public:
  Altered(const Snapshot& snapshot, const store::TableOutline& table,
          const std::vector<hms::Partition>& partitions)
      : table_(table) {
    std::vector<std::string> names;
    for (const hms::Partition& partition : partitions) {
      if (partition.values.size() == table.keys.size())
        names.push_back(partition_name(table.keys, partition.values));
    }
    records_ = store::find_partitions(snapshot, table.id, names);
  }

  store::PartitionRecord& operator[](const hms::Partition& partition) {
    const std::string name = partition_name(table_.keys, partition.values);
    const auto found = records_.find(name);
    if (found == records_.end()) {
      fail(ErrorKind::kInvalidOperation, "alter is not possible: ", table_.name.text(),
           " has no partition ", name);
    }
    return found->second;
  }

 private:
  const store::TableOutline& table_;
  std::map<std::string, store::PartitionRecord> records_;
};

/// What an alter learns about one partition before it writes.
struct Planned {
  std::string old_location;
  Parameters parameters;    ///< First the stored ones, then those to store.
  Directory new_directory;  ///< Only if the location changes.
};

void plan_parameters(const Context& context, const hms::Partition& partition,
                     const Parameters& call_context, Planned& planned) {
  const Parameters stored = std::exchange(planned.parameters, partition.parameters);
  const std::string& moved_to = planned.new_directory.location;
  if (!wants_file_counts(context.settings, call_context, planned.parameters) ||
      planned.old_location.empty())
    return;
  if (moved_to.empty() && has_file_counts(stored) &&
      have_same_file_counts(stored, planned.parameters)) {
    accept_client_counts(call_context, planned.parameters);
  } else {
    count_files(context.warehouse, moved_to.empty() ? planned.old_location : moved_to, call_context,
                planned.parameters);
  }
}

void write_alterations(const Context& context, Transaction& transaction,
                       const store::TableOutline& table, const Directory& base,
                       const std::vector<hms::Partition>& partitions,
                       const std::vector<Planned>& plans) {
  store::LayoutWriter layouts(transaction, table.id);
  store::PartitionWriter writer(transaction, table);
  Altered stored(transaction, table, partitions);
  for (size_t i = 0; i < partitions.size(); ++i) {
    store::PartitionRecord& record = stored[partitions[i]];
    const store::PartitionRecord before = record;
    record.parameters = plans[i].parameters;
    redefine(transaction, partitions[i], layouts, record);
    if (const Directory& directory = plans[i].new_directory; directory.location.empty()) {
      writer.update(record);
    } else {
      wait_for_moves(transaction, directory);
      leave_files(transaction, table, {&record, 1});
      writer.remove(record);
      record.set_location(table, directory.location);
      writer.insert(record);
      claim_partition(transaction, table, base, record, directory);
    }
    Announcer(context, transaction).partition_altered(table, before, record);
  }
  writer.finish();
}

}  // namespace

void Partitions::for_each_batch(
    const TableName& table, const Selector& selector, const PartitionShape& shape,
    const Extras& extras, const std::function<void(std::vector<hms::Partition>)>& visit) const {
  context_.store.read([&](const Snapshot& snapshot) {
    const store::TableOutline outline = store::require_table(snapshot, table);
    std::vector<store::PartitionRecord> records;
    const auto visit_batch = [&] {
      std::vector<std::int64_t> ids(records.size());
      std::ranges::transform(records, ids.begin(), &store::PartitionRecord::id);
      auto partitions = store::assemble_partitions(snapshot, outline, std::exchange(records, {}));
      if (extras.privileges_of)
        attach_privileges(context_, snapshot, outline.id, ids, *extras.privileges_of, partitions);
      if (extras.statistics_engine)
        attach_statistics(snapshot, outline, ids, *extras.statistics_engine, partitions);
      for (hms::Partition& partition : partitions) {
        shape.trim(partition.parameters);
        shape.trim(partition.sd, outline.parameters);
      }
      visit(std::move(partitions));
    };
    store::select_partitions(snapshot, outline, selector.resolve(outline.keys),
                             [&](store::PartitionRecord& record) {
                               records.push_back(std::move(record));
                               if (records.size() == kPartitionsAtOnce) visit_batch();
                             });
    visit_batch();
  });
}

void Partitions::alter(const Caller& /*caller*/, const TableName& table,
                       std::vector<hms::Partition> partitions,
                       const Parameters& call_context) const {
  retry([&] {
    std::vector<Planned> plans;
    const store::TableOutline outline = context_.store.read([&](const Snapshot& snapshot) {
      store::TableOutline found = store::require_table(snapshot, table);
      Altered stored(snapshot, found, partitions);
      for (hms::Partition& partition : partitions) {
        check_belongs_to(found, partition);
        partition.sd.location = anchored_location(found, partition.sd.location);
        normalize_partition(context_.warehouse, found, partition);
        const store::PartitionRecord& record = stored[partition];
        plans.push_back({record.location(found), record.parameters});
      }
      return found;
    });
    DirectoryResolver resolver(context_.warehouse);
    Directory base;
    for (size_t i = 0; i < partitions.size(); ++i) {
      if (partitions[i].sd.__isset.location && partitions[i].sd.location != plans[i].old_location) {
        plans[i].new_directory = resolver.resolve(partitions[i].sd.location);
        base = resolver.resolve(base_location(outline));
      }
      plan_parameters(context_, partitions[i], call_context, plans[i]);
    }
    context_.store.write([&](Transaction& transaction) {
      write_alterations(context_, transaction, require_same_table(transaction, outline), base,
                        partitions, plans);
    });
  });
}

}  // namespace skep::catalog
