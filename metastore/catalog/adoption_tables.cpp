// The adoption of tables, and of their partitions and statistics.

#include <skep/partition_name.h>

#include <map>

#include "base/clock.h"
#include "catalog/adoption.h"
#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/partition_rows.h"
#include "catalog/sharing.h"
#include "catalog/spark_path.h"
#include "catalog/txns.h"
#include "catalog/views.h"
#include "model/valid_lists.h"
#include "store/statistics.h"
#include "store/transfer.h"
#include "store/write_ids.h"

namespace skep::catalog {
namespace {

void adopt_writes(Transaction& transaction, const TableName& table, const WriteHistory& writes) {
  constexpr std::int64_t kNoTxn = 0;
  const store::WriteCounter counter = require_write_counter(transaction, table);
  // An earlier table of this name may have handed its counter down.
  check_seed(writes.last, counter.last_write_id);
  std::set<std::int64_t> invalid = writes.invalid;
  for (const store::WriteId& known : store::doubtful_write_ids(transaction, table, kNoTxn)) {
    if (known.is_aborted) invalid.erase(known.id);
  }
  for (const std::int64_t id : invalid)
    store::insert_write_id(transaction, counter.id, {id, kNoTxn});
  store::abort_write_ids(transaction, kNoTxn);
  store::set_last_write_id(transaction, counter.id, writes.last);
  // Nothing tells which writes changed rows, so a view's next rebuild must be a full one.
  store::note_rows_removed(transaction, table);
}

void adopt_sources(Transaction& transaction, const store::TableOutline& view,
                   const hms::CreationMetadata& metadata) {
  const std::string& catalog = view.name.database.catalog;
  for (const std::string& source : metadata.tablesUsed)
    store::require_table(transaction, parse_full_name(source, catalog));
  link_sources(transaction, view, metadata);
  for (const hms::SourceTable& source : metadata.sourceTables) {
    const TableName name(source.table.dbName, source.table.tableName, catalog);
    store::set_changed_rows(transaction, view.id,
                            {store::require_table(transaction, name).id, source.insertedCount,
                             source.updatedCount, source.deletedCount});
  }
}

/// The table's partitions whose names are keys of `wanted`.
std::map<std::string, store::PartitionRecord> find_partitions(const Snapshot& snapshot,
                                                              std::int64_t table_id,
                                                              const auto& wanted) {
  std::vector<std::string> names;
  names.reserve(wanted.size());
  for (const auto& [name, item] : wanted) names.push_back(name);
  return store::find_partitions(snapshot, table_id, names);
}

store::PartitionRecord record_for(const store::TableOutline& table, const std::string& name,
                                  const hms::Partition& partition, store::LayoutWriter& layouts) {
  check_key_text("partition name", name, kMaxPartitionNameBytes);
  store::PartitionRecord record{
      .name = name, .create_time = partition.createTime, .parameters = partition.parameters};
  copy_definition(partition, layouts, record);
  if (partition.__isset.writeId) record.write_id = partition.writeId;
  record.set_location(table, partition.sd.location);
  if (record.location(table) != partition.sd.location)
    fail(ErrorKind::kInvalidObject, "Its location is missing, or has no scheme such as file:");
  return record;
}

store::EventDetails adopt_statistics(Transaction& transaction, std::int64_t owner_id,
                                     const hms::ColumnStatistics& statistics) {
  store::EventDetails details{.subject = statistics.engine};
  store::StatisticsRecords records;
  for (const hms::ColumnStatisticsObj& column : statistics.statsObj) {
    check_key_text("column name", column.colName, kMaxColumnNameBytes);
    details.statistics.push_back({column, now_seconds()});
    records[{owner_id, column.colName}] = details.statistics.back();
  }
  store::put_statistics(transaction, statistics.engine, records);
  return details;
}

}  // namespace

void Adoption::add(const hms::Table& table, const WriteHistory& writes) const {
  const TableName name(table.dbName, table.tableName, table.catName);
  check_new_name(name.name, "object", /*allow_special_characters=*/true);
  const bool has_directory = table.tableType != table_type::kView;
  retry([&] {
    const Directory directory =
        DirectoryResolver(context_.warehouse).resolve(has_directory ? table.sd.location : "");
    const Directory read_by_spark = spark_directory(context_.warehouse, table);
    context_.store.write([&](Transaction& transaction) {
      wait_for_moves(transaction, directory);
      const std::int64_t database_id = store::require_database(transaction, name.database).id;
      if (store::find_table(transaction, name))
        fail(ErrorKind::kAlreadyExists, "Table ", name.name, " already exists");
      const std::int64_t id = store::insert_table(transaction, database_id, name, table);
      const store::TableOutline added{.name = name, .id = id};
      claim_directory(transaction, directory, {.owner_id = id, .table_id = id});
      claim_directory(transaction, read_by_spark, {.owner_id = id, .table_id = id});
      if (is_transactional(table.parameters)) adopt_writes(transaction, name, writes);
      adopt_sources(transaction, added, table.creationMetadata);
      Announcer(context_, transaction).about_table(event::kCreateTable, added);
    });
  });
}

void Adoption::add(const TableName& name, const std::vector<hms::Partition>& partitions) const {
  struct Item {
    const hms::Partition* partition;
    Directory directory;
  };
  retry([&] {
    const store::TableOutline read = context_.store.read(
        [&](const Snapshot& snapshot) { return store::require_table(snapshot, name); });
    DirectoryResolver resolver(context_.warehouse);
    const Directory base = resolver.resolve(base_location(read));
    std::map<std::string, Item> items;
    for (const hms::Partition& partition : partitions) {
      items.emplace(
          partition_name(read.keys, partition.values),
          Item{&partition, resolver.resolve(read.is_view() ? "" : partition.sd.location)});
    }
    context_.store.write([&](Transaction& transaction) {
      const store::TableOutline table = require_same_table(transaction, read);
      if (const auto found = find_partitions(transaction, table.id, items); !found.empty())
        fail(ErrorKind::kAlreadyExists, "Partition ", found.begin()->first, " already exists");
      const bool has_moves = transaction.counters().open_moves > 0;
      store::LayoutWriter layouts(transaction, table.id);
      store::PartitionWriter writer(transaction, table);
      std::vector<store::PartitionRecord> added;
      for (const auto& [own_name, item] : items) {
        if (has_moves) wait_for_moves(transaction, item.directory);
        auto& record = added.emplace_back(record_for(table, own_name, *item.partition, layouts));
        record.id = transaction.next_id();
        writer.insert(record);
        claim_partition(transaction, table, base, record, item.directory);
      }
      writer.finish();
      Announcer(context_, transaction)
          .about_partitions(event::kAddPartition, table, std::move(added));
    });
  });
}

void Adoption::add(const TableName& name, const std::vector<hms::ColumnStatistics>& batch) const {
  context_.store.write([&](Transaction& transaction) {
    const store::TableOutline table = store::require_table(transaction, name);
    Announcer announce(context_, transaction);
    std::multimap<std::string, const hms::ColumnStatistics*> by_partition;
    for (const hms::ColumnStatistics& statistics : batch) {
      if (statistics.statsDesc.isTblLevel) {
        announce.about_table(event::kUpdateTableStatistics, table,
                             adopt_statistics(transaction, table.id, statistics));
        transaction.touch(store::Scope::of(name));
      } else {
        by_partition.emplace(statistics.statsDesc.partName, &statistics);
      }
    }
    const auto owners = find_partitions(transaction, table.id, by_partition);
    for (const auto& [partition, statistics] : by_partition) {
      const auto owner = owners.find(partition);
      if (owner == owners.end()) fail(ErrorKind::kNoSuchObject, "No partition ", partition);
      store::EventDetails details = adopt_statistics(transaction, owner->second.id, *statistics);
      details.partitions = {owner->second};
      announce.about_table(event::kUpdatePartitionStatistics, table, std::move(details));
    }
    if (!owners.empty()) {
      transaction.touch(store::Scope::partitions_of(name),
                        store::NameRange{owners.begin()->first, owners.rbegin()->first});
    }
  });
}

}  // namespace skep::catalog
