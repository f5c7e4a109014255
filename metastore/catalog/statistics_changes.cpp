#include <algorithm>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "catalog/announce.h"
#include "catalog/statistics.h"
#include "model/accuracy.h"
#include "model/column_statistics.h"
#include "store/selection.h"
#include "store/statistics.h"

namespace skep::catalog {
namespace {

constexpr size_t kMaxEngineBytes = 128;

/// Nothing stands for the table itself.
using PartitionName = std::optional<std::string>;

/// A table and some of its partitions, whose statistics a call changes. It reads and writes them
/// all at once. Call `finish` at the end.
class Owners {
 public:
  Owners(const Context& context, Transaction& transaction, const TableName& table,
         std::vector<std::string> partitions)
      : context_(context),
        transaction_(transaction),
        table_(store::require_table(transaction, table)) {
    if (partitions.empty()) return;
    for (store::PartitionRecord& partition :
         store::selected_partitions(transaction, table_, {Selector::Names{std::move(partitions)}}))
      partitions_.emplace(std::string(partition.name), std::move(partition));
  }

  /// Null for the table. Throws if there is no such partition.
  store::PartitionRecord* find(const PartitionName& name) {
    if (!name) return nullptr;
    const auto known = partitions_.find(canonical_partition_name(table_.keys, *name));
    if (known != partitions_.end()) return &known->second;
    const auto found =
        store::selected_partitions(transaction_, table_, {Selector::Name{*name}}).front();
    return &partitions_.try_emplace(found.name, found).first->second;
  }

  [[nodiscard]] std::int64_t id_of(const store::PartitionRecord* partition) const {
    return partition != nullptr ? partition->id : table_.id;
  }

  /// A partition may still have columns that its table has lost, and lack new ones.
  void check_column(const store::PartitionRecord* partition, const std::string& name) {
    const std::int64_t list_id =
        partition != nullptr && partition->layout ? partition->layout->column_list_id : 0;
    const auto [names, is_new] = column_names_.try_emplace(list_id);
    if (is_new) {
      for (const auto& list : {store::read_columns(transaction_, table_.id),
                               store::read_column_list(transaction_, list_id)}) {
        for (const hms::FieldSchema& column : list) names->second.insert(column.name);
      }
    }
    // A table whose SerDe supplies the columns stores none.
    if (!names->second.empty() && !names->second.contains(name)) {
      fail(ErrorKind::kInvalidInput, "Column ", name, " doesn't exist in table ", table_.name.name,
           " in database ", table_.name.database.name);
    }
    check_key_text("column name", name, kMaxColumnNameBytes);
  }

  /// Records that the statistics of these columns have changed.
  void mark(store::PartitionRecord* partition, const std::vector<std::string>& columns,
            bool accurate) {
    Parameters& parameters = partition != nullptr ? partition->parameters : table_.parameters;
    const bool is_changed = set_columns_accurate(parameters, columns, accurate);
    if (partition != nullptr) {
      if (is_changed) writer_.update(*partition);
    } else if (is_changed) {
      store::update_table_parameters(transaction_, table_);
    } else {
      transaction_.touch(store::Scope::of(table_.name));
    }
  }

  void announce(const store::PartitionRecord* partition, event::Type of_table,
                event::Type of_partition, store::EventDetails details) const {
    if (partition != nullptr) details.partitions = {*partition};
    Announcer(context_, transaction_)
        .about_table(partition != nullptr ? of_partition : of_table, table_, std::move(details));
  }

  void finish() { writer_.finish(); }

 private:
  const Context& context_;
  Transaction& transaction_;
  store::TableOutline table_;
  store::PartitionWriter writer_{transaction_, table_};
  std::map<std::string, store::PartitionRecord> partitions_;
  std::map<std::int64_t, std::set<std::string>> column_names_;  ///< By a partition's list, or 0
};

/// The part of a call that is about one table and one engine.
struct Update {
  TableName table;
  std::string engine;
  std::vector<std::pair<PartitionName, const hms::ColumnStatistics*>> items;
};

/// What the columns that an update names have now.
store::StatisticsRecords earlier_statistics(const Snapshot& snapshot, Owners& owners,
                                            const Update& update) {
  std::set<std::int64_t> ids;
  std::set<std::string> columns;
  for (const auto& [partition, statistics] : update.items) {
    ids.insert(owners.id_of(owners.find(partition)));
    for (const hms::ColumnStatisticsObj& column : statistics->statsObj)
      columns.insert(lower_case(column.colName));
  }
  store::StatisticsRecords earlier;
  for (auto& [id, records] :
       store::find_statistics(snapshot, std::vector(ids.begin(), ids.end()),
                              {columns.begin(), columns.end()}, update.engine)) {
    for (const store::StatisticsRecord& record : records)
      earlier[{id, record.column.colName}] = record;
  }
  return earlier;
}

void apply_update(const Context& context, Transaction& transaction, const Update& update,
                  bool merge) {
  check_key_text("engine", update.engine, kMaxEngineBytes);
  std::vector<std::string> names;
  for (const auto& [partition, statistics] : update.items) {
    if (partition) names.push_back(*partition);
  }
  Owners owners(context, transaction, update.table, std::move(names));
  auto earlier =
      merge ? earlier_statistics(transaction, owners, update) : store::StatisticsRecords();
  store::StatisticsRecords changed;
  for (const auto& [name, statistics] : update.items) {
    store::PartitionRecord* partition = owners.find(name);
    store::EventDetails details{.subject = update.engine};
    std::vector<std::string> columns;
    for (const hms::ColumnStatisticsObj& sent : statistics->statsObj) {
      store::StatisticsRecord& record = details.statistics.emplace_back(sent, now_seconds());
      const std::string& column = record.column.colName = lower_case(sent.colName);
      owners.check_column(partition, column);
      if (!is_well_formed(sent.statsData)) {
        fail(ErrorKind::kInvalidObject, "The statistics of column ", column,
             " are not of exactly one valid kind");
      }
      const std::pair key(owners.id_of(partition), column);
      if (!merge) {
        columns.push_back(column);  // A merge is only as accurate as what it was merged into.
      } else if (const auto [known, is_first] = earlier.try_emplace(key, record); !is_first) {
        merge_statistics(record.column.statsData, known->second.column.statsData);
        known->second = record;
      }
      changed[key] = record;
    }
    owners.mark(partition, columns, true);
    owners.announce(partition, event::kUpdateTableStatistics, event::kUpdatePartitionStatistics,
                    std::move(details));
  }
  store::put_statistics(transaction, update.engine, changed);
  owners.finish();
}

/// Returns whether there were any.
bool remove_one(Transaction& transaction, Owners& owners, const Statistics::Query& query,
                const PartitionName& name) {
  store::PartitionRecord* partition = owners.find(name);
  std::vector<std::string> removed;
  for (const std::string& column :
       query.columns.empty() ? std::vector<std::string>(1) : query.columns) {
    std::ranges::move(store::delete_statistics(transaction, owners.id_of(partition),
                                               lower_case(column), engine_or_hive(query.engine)),
                      std::back_inserter(removed));
  }
  if (removed.empty()) return false;
  owners.mark(partition, removed, false);
  for (const std::string& column : removed) {
    owners.announce(partition, event::kDeleteTableStatistics, event::kDeletePartitionStatistics,
                    {.subject = column});
  }
  return true;
}

}  // namespace

void Statistics::update(const Caller& /*caller*/, const std::vector<hms::ColumnStatistics>& batch,
                        bool merge, const std::string& engine) const {
  std::vector<Update> updates;
  for (const hms::ColumnStatistics& statistics : batch) {
    const hms::ColumnStatisticsDesc& about = statistics.statsDesc;
    const TableName table(about.dbName, about.tableName, about.catName);
    // Both have a default, so the one that differs from it was meant.
    const std::string meant =
        engine_or_hive(engine_or_hive(statistics.engine) == "hive" ? engine : statistics.engine);
    if (updates.empty() || updates.back().table != table || updates.back().engine != meant)
      updates.push_back({table, meant});
    updates.back().items.emplace_back(about.isTblLevel ? PartitionName() : about.partName,
                                      &statistics);
  }
  context_.store.write([&](Transaction& transaction) {
    for (const Update& update : updates) apply_update(context_, transaction, update, merge);
  });
}

void Statistics::remove(const Caller& /*caller*/, const Query& query,
                        const std::vector<std::string>& partitions) const {
  context_.store.write([&](Transaction& transaction) {
    Owners owners(context_, transaction, query.table, partitions);
    bool had_any = partitions.empty() && remove_one(transaction, owners, query, std::nullopt);
    for (const std::string& partition : partitions)
      had_any = remove_one(transaction, owners, query, partition) || had_any;
    owners.finish();
    if (had_any) return;
    fail(ErrorKind::kNoSuchObject, "Column stats doesn't exist for db=", query.table.database.name,
         " table=", query.table.name, partitions.empty() ? "" : " partition=" + partitions.front(),
         " col=", query.columns.empty() ? "" : query.columns.front());
  });
}

void add_initial_statistics(const Context& context, Transaction& transaction,
                            const TableName& table, const std::optional<std::string>& partition,
                            const hms::ColumnStatistics& statistics) {
  if (statistics.statsObj.empty()) return;
  apply_update(context, transaction,
               {table, engine_or_hive(statistics.engine), {{partition, &statistics}}},
               /*merge=*/false);
}

bool discard_statistics(Transaction& transaction, std::int64_t owner_id,
                        const std::vector<std::string>& columns, Parameters& parameters) {
  for (const std::string& column : columns) {
    if (!column.empty()) store::delete_statistics(transaction, owner_id, column, "");
  }
  return set_columns_accurate(parameters, columns, false);
}

}  // namespace skep::catalog
