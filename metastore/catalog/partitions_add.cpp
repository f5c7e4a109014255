#include <set>

#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/file_counts.h"
#include "catalog/grants.h"
#include "catalog/new_directories.h"
#include "catalog/partition_rows.h"
#include "catalog/partitions.h"
#include "catalog/sharing.h"
#include "catalog/statistics.h"
#include "model/location.h"

namespace skep::catalog {
namespace {

store::TableOutline table_to_add_to(const Snapshot& snapshot, const TableName& name) {
  auto table = store::find_table(snapshot, name);
  if (!table) {
    fail(ErrorKind::kInvalidObject,
         "Unable to add partition because table or database do not exist");
  }
  return std::move(*table);
}

/// Hive asks this of a batch.
void check_same_spelling(const hms::Partition& first, const hms::Partition& other) {
  if (other.dbName == first.dbName && other.tableName == first.tableName) return;
  fail(ErrorKind::kFailed, "The partitions of a batch must spell their table alike, not as ",
       first.dbName, ".", first.tableName, " and as ", other.dbName, ".", other.tableName);
}

/// One attempt at adding a batch. The client's partitions are changed only in ways that a later
/// attempt may keep, until the commit has succeeded.
class Addition {
 public:
  Addition(const Context& context, const Caller& caller, store::TableOutline table,
           bool if_not_exists)
      : context_(context),
        caller_(caller),
        table_(std::move(table)),
        if_not_exists_(if_not_exists) {}

  void check(const Snapshot& snapshot, std::vector<hms::Partition>& partitions) {
    std::set<std::string> names;
    for (hms::Partition& partition : partitions) {
      check_belongs_to(table_, partition);
      check_same_spelling(partitions.front(), partition);
      std::string name = new_partition_name(caller_, table_, partition.values);
      normalize_partition(context_.warehouse, table_, partition);
      if (!names.insert(name).second)
        fail(ErrorKind::kFailed, "Duplicate partitions in the list: ", name);
      items_.push_back({&partition, {.name = std::move(name)}});
    }
    leave_out_existing(snapshot);
  }

  void make_directories(NewDirectories& directories, const Parameters& call_context) {
    base_ = DirectoryResolver(context_.warehouse).resolve(base_location(table_));
    std::vector<std::string> locations;
    std::vector<bool> wants_counts;
    for (Item& item : items_) {
      const hms::Partition& partition = *item.partition;
      Parameters& parameters = item.record.parameters = partition.parameters;
      wants_counts.push_back(wants_file_counts(context_.settings, call_context, parameters) &&
                             !has_file_counts(parameters));
      const bool is_at_default_place = !table_.is_view() && !partition.sd.__isset.location;
      locations.push_back(is_at_default_place ? child_location(table_.location, item.record.name)
                                              : partition.sd.location);
    }
    directories.make(locations, [&](size_t i) {
      if (std::as_const(wants_counts)[i])
        count_files(context_.warehouse, locations[i], call_context, items_[i].record.parameters);
    });
    for (size_t i = 0; i < items_.size(); ++i) items_[i].directory = &directories.directories()[i];
  }

  void recheck(const Snapshot& snapshot) {
    table_ = require_same_table(snapshot, table_);
    leave_out_existing(snapshot);
  }

  void write(Transaction& transaction) {
    store::LayoutWriter layouts(transaction, table_.id);
    std::vector<const hms::StorageDescriptor*> descriptors;
    for (const Item& item : items_) {
      if (item.partition->__isset.sd) descriptors.push_back(&item.partition->sd);
    }
    layouts.store_ahead(descriptors);
    store::PartitionWriter writer(transaction, table_);
    std::vector<store::PartitionRecord> added;
    added.reserve(items_.size());
    for (Item& item : items_) {
      store::PartitionRecord& record = item.record;
      record.id = transaction.next_id();
      record.create_time = now_seconds();
      copy_definition(*item.partition, layouts, record);
      record.set_location(table_, item.directory->location);
      writer.insert(record);
      added.push_back(record);
      claim_partition(transaction, table_, base_, record, *item.directory);
      if (has_partition_grants(table_.parameters))
        inherit_table_grants(transaction, table_.id, record.id);
    }
    writer.finish();
    Announcer(context_, transaction)
        .about_partitions(event::kAddPartition, table_, std::move(added));
    for (const Item& item : items_) {
      if (item.partition->__isset.colStats)
        add_initial_statistics(context_, transaction, table_.name, item.record.name,
                               item.partition->colStats);
    }
  }

  std::vector<hms::Partition> take_added() {
    std::vector<hms::Partition> added;
    added.reserve(items_.size());
    for (Item& item : items_) {
      hms::Partition& partition =
          added.emplace_back(partition_without_storage(table_, item.record));
      partition.sd = std::move(item.partition->sd);
      partition.__isset.sd = item.partition->__isset.sd;
      if (!table_.is_view()) partition.sd.__set_location(item.directory->location);
    }
    return added;
  }

 private:
  struct Item {
    hms::Partition* partition;
    store::PartitionRecord record;
    const Directory* directory = nullptr;
  };

  void leave_out_existing(const Snapshot& snapshot) {
    std::vector<std::string> names;
    names.reserve(items_.size());
    for (const Item& item : items_) names.push_back(item.record.name);
    std::set<std::string> existing;
    store::find_partition_ids(
        snapshot, table_.id, names,
        [&](std::string_view name, std::int64_t /*id*/) { existing.emplace(name); });
    std::erase_if(items_, [&](const Item& item) {
      if (!existing.contains(item.record.name)) return false;
      if (if_not_exists_) return true;
      // Spark takes the values out of this text, to tell its user which partition of a batch
      // exists.
      fail(ErrorKind::kAlreadyExists,
           "Partition already exists: Partition(values:", bracketed(item.partition->values),
           ", dbName:", table_.name.database.name, ", tableName:", table_.name.name, ")");
    });
  }

  const Context& context_;
  const Caller& caller_;
  store::TableOutline table_;
  bool if_not_exists_;
  Directory base_;
  std::vector<Item> items_;
};

}  // namespace

void Partitions::add(const Caller& caller, const TableName& table,
                     std::vector<hms::Partition>& partitions, bool if_not_exists,
                     const Parameters& call_context) const {
  partitions = retry([&] {
    const auto check = [&](const Snapshot& snapshot) {
      auto counters = store::ask_for_counters(snapshot);
      Addition checked(context_, caller, table_to_add_to(snapshot, table), if_not_exists);
      checked.check(snapshot, partitions);
      return std::pair(std::move(checked), NewDirectories(context_, counters.get()));
    };
    auto [addition, directories] = partitions.size() == 1 ? context_.store.read_before_write(check)
                                                          : context_.store.read(check);
    addition.make_directories(directories, call_context);
    directories.commit([&](Transaction& transaction) {
      if (!directories.is_as_planned(transaction)) addition.recheck(transaction);
      addition.write(transaction);
    });
    return addition.take_added();
  });
}

hms::Partition Partitions::append(const Caller& caller, const TableName& table,
                                  const Selector& which, const Parameters& call_context) const {
  const hms::Table definition = context_.store.read([&](const Snapshot& snapshot) {
    return store::read_definition(snapshot, table_to_add_to(snapshot, table),
                                  store::LongParameters::kSkip);
  });
  hms::Partition partition;
  partition.dbName = definition.dbName;
  partition.tableName = definition.tableName;
  if (const auto* named = std::get_if<Selector::Name>(&which.choice)) {
    if (named->name.empty()) fail(ErrorKind::kFailed, "Partition name is invalid. It is empty");
    auto values = values_from_name(definition.partitionKeys, named->name, /*may_have_more=*/true);
    if (!values) fail(ErrorKind::kInvalidObject, "incomplete partition name - ", named->name);
    partition.values = std::move(*values);
  } else {
    partition.values = std::get<Selector::Values>(which.choice).values;
  }
  if (definition.tableType == table_type::kView)
    fail(ErrorKind::kFailed, "Cannot append a partition to a view");
  partition.__set_sd(definition.sd);
  partition.sd.location.clear();
  std::vector added = {partition};
  add(caller, table, added, false, call_context);
  return added.front();
}

}  // namespace skep::catalog
