#include "catalog/statistics.h"

#include <algorithm>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "catalog/announce.h"
#include "model/accuracy.h"
#include "model/column_statistics.h"
#include "store/selection.h"
#include "store/statistics.h"

namespace skep::catalog {
namespace {

constexpr size_t kMaxEngineBytes = 128;

std::string engine_or_hive(const std::string& engine) { return engine.empty() ? "hive" : engine; }

std::vector<std::string> sorted_names(const std::vector<std::string>& columns) {
  std::set<std::string> names;
  for (const std::string& column : columns) names.insert(lower_case(column));
  return {names.begin(), names.end()};
}

/// What the statistics of one call have in common, which is read once.
class Recent {
 public:
  explicit Recent(const Snapshot& snapshot) : snapshot_(snapshot) {}

  /// Changes to it last until another table is asked for.
  store::TableOutline& table(const TableName& name) {
    if (!table_ || table_->name != name) {
      table_ = store::require_table(snapshot_, name);
      column_names_.clear();
      partitions_.clear();
    }
    return *table_;
  }

  /// Reads these partitions of the table in one go.
  void read_ahead(const TableName& name, std::vector<std::string> partitions) {
    const store::TableOutline& outline = table(name);
    for (const store::PartitionRecord& partition :
         store::selected_partitions(snapshot_, outline, {Selector::Names{std::move(partitions)}}))
      partitions_[partition.name] = partition;
  }

  /// Only once, since whoever takes it changes it.
  std::optional<store::PartitionRecord> take_partition(const store::TableOutline& table,
                                                       const std::string& name) {
    auto found = partitions_.extract(canonical_partition_name(table.keys, name));
    return found ? std::optional(std::move(found.mapped())) : std::nullopt;
  }

  /// Of that table, and of a list that its partitions have; 0 for none. A partition may still have
  /// columns that its table has lost, and lack new ones.
  const std::set<std::string>& column_names(const store::TableOutline& table,
                                            std::int64_t list_id) {
    const auto [names, is_new] = column_names_.try_emplace(list_id);
    if (!is_new) return names->second;
    for (const auto& list :
         {store::read_columns(snapshot_, table.id), store::read_column_list(snapshot_, list_id)}) {
      for (const hms::FieldSchema& column : list) names->second.insert(column.name);
    }
    return names->second;
  }

 private:
  const Snapshot& snapshot_;
  std::optional<store::TableOutline> table_;
  std::map<std::int64_t, std::set<std::string>> column_names_;
  std::map<std::string, store::PartitionRecord> partitions_;
};

/// The table or partition that statistics belong to.
class Owner {
 public:
  Owner(const Snapshot& snapshot, store::TableOutline& table,
        const std::optional<std::string>& partition,
        std::optional<store::PartitionRecord> if_known = {})
      : table_(table), partition_(std::move(if_known)) {
    if (partition && !partition_)
      partition_ =
          store::selected_partitions(snapshot, table_, {Selector::Name{*partition}}).front();
  }

  [[nodiscard]] std::int64_t id() const { return partition_ ? partition_->id : table_.id; }

  [[nodiscard]] std::int64_t column_list_id() const {
    return partition_ && partition_->layout ? partition_->layout->column_list_id : 0;
  }

  /// Records that the statistics of these columns have changed.
  void mark(Transaction& transaction, const std::vector<std::string>& columns, bool accurate) {
    set_columns_accurate(partition_ ? partition_->parameters : table_.parameters, columns,
                         accurate);
    if (!partition_) {
      store::update_table_parameters(transaction, table_);
      return;
    }
    store::PartitionWriter writer(transaction, table_);
    writer.update(*partition_);
    writer.finish();
  }

  void announce(Announcer announcer, event::Type of_table, event::Type of_partition,
                store::EventDetails details) const {
    if (partition_) details.partitions = {*partition_};
    announcer.about_table(partition_ ? of_partition : of_table, table_, std::move(details));
  }

 private:
  store::TableOutline& table_;
  std::optional<store::PartitionRecord> partition_;
};

void update_one(const Context& context, Transaction& transaction, Recent& recent,
                const TableName& table, const std::optional<std::string>& partition,
                const hms::ColumnStatistics& statistics, bool merge, const std::string& engine) {
  check_key_text("engine", engine, kMaxEngineBytes);
  store::TableOutline& outline = recent.table(table);
  Owner owner(transaction, outline, partition,
              partition ? recent.take_partition(outline, *partition) : std::nullopt);
  store::EventDetails details{.subject = engine};
  const std::set<std::string>& known = recent.column_names(outline, owner.column_list_id());
  std::vector<std::string> columns;
  for (const hms::ColumnStatisticsObj& column : statistics.statsObj) {
    store::StatisticsRecord record{column, now_seconds()};
    const std::string& name =
        columns.emplace_back(record.column.colName = lower_case(column.colName));
    // A table whose SerDe supplies the columns stores none.
    if (!known.empty() && !known.contains(name)) {
      fail(ErrorKind::kInvalidInput, "Column ", name, " doesn't exist in table ", table.name,
           " in database ", table.database.name);
    }
    check_key_text("column name", name, kMaxColumnNameBytes);
    if (!is_well_formed(column.statsData)) {
      fail(ErrorKind::kInvalidObject, "The statistics of column ", name,
           " are not of exactly one valid kind");
    }
    if (merge) {
      for (const auto& earlier : store::find_statistics(transaction, owner.id(), {name}, engine)) {
        merge_statistics(record.column.statsData, earlier.column.statsData);
      }
    }
    store::put_statistics(transaction, owner.id(), engine, record);
    details.statistics.push_back(std::move(record));
  }
  // A merge is as accurate as what it was merged into.
  owner.mark(transaction, merge ? std::vector<std::string>() : columns, true);
  owner.announce({context, transaction}, event::kUpdateTableStatistics,
                 event::kUpdatePartitionStatistics, std::move(details));
}

/// Returns whether there were any.
bool remove_one(const Context& context, Transaction& transaction, const Statistics::Query& query,
                const std::optional<std::string>& partition) {
  store::TableOutline table = store::require_table(transaction, query.table);
  Owner owner(transaction, table, partition);
  std::vector<std::string> removed;
  for (const std::string& column :
       query.columns.empty() ? std::vector<std::string>(1) : query.columns) {
    std::ranges::move(store::delete_statistics(transaction, owner.id(), lower_case(column),
                                               engine_or_hive(query.engine)),
                      std::back_inserter(removed));
  }
  if (removed.empty()) return false;
  owner.mark(transaction, removed, false);
  for (const std::string& column : removed) {
    owner.announce({context, transaction}, event::kDeleteTableStatistics,
                   event::kDeletePartitionStatistics, {.subject = column});
  }
  return true;
}

using PartitionVisitor =
    std::function<void(const std::string&, std::vector<store::StatisticsRecord>&)>;

void for_each_partition(store::Store& store, const Statistics::Query& query,
                        const std::vector<std::string>& partitions, const PartitionVisitor& visit) {
  const std::vector<std::string> columns = sorted_names(query.columns);
  const std::string engine = engine_or_hive(query.engine);
  store.read([&](const Snapshot& snapshot) {
    const store::TableOutline table = store::require_table(snapshot, query.table);
    const Selection selection = Selector{Selector::Names{partitions}}.resolve(table.keys);
    std::vector<std::string> names;
    std::vector<std::int64_t> ids;
    const auto visit_batch = [&] {
      auto records = store::find_statistics(snapshot, ids, columns, engine);
      for (size_t i = 0; i < ids.size(); ++i) {
        if (records.contains(ids[i])) visit(names[i], records[ids[i]]);
      }
      names.clear();
      ids.clear();
    };
    store::find_partition_ids(snapshot, table.id,
                              selection.names.value_or(std::vector<std::string>()),
                              [&](std::string_view name, std::int64_t id) {
                                names.emplace_back(name);
                                ids.push_back(id);
                                if (ids.size() == kBatchRows) visit_batch();
                              });
    visit_batch();
  });
}

hms::ColumnStatistics assemble(const Statistics::Query& query,
                               const std::optional<std::string>& partition,
                               std::vector<store::StatisticsRecord> records) {
  hms::ColumnStatistics statistics;
  statistics.engine = engine_or_hive(query.engine);
  hms::ColumnStatisticsDesc& about = statistics.statsDesc;
  about.isTblLevel = !partition;
  about.__set_catName(query.table.database.catalog);
  about.dbName = query.table.database.name;
  about.tableName = query.table.name;
  if (partition) about.__set_partName(*partition);
  for (store::StatisticsRecord& record : records) {
    about.__set_lastAnalyzed(std::max(about.lastAnalyzed, record.analyzed_time));
    statistics.statsObj.push_back(std::move(record.column));
  }
  return statistics;
}

}  // namespace

hms::ColumnStatistics Statistics::get(const Query& query,
                                      const std::optional<std::string>& partition) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    store::TableOutline table = store::require_table(snapshot, query.table);
    const Owner owner(snapshot, table, partition);
    return assemble(query, partition,
                    store::find_statistics(snapshot, owner.id(), sorted_names(query.columns),
                                           engine_or_hive(query.engine)));
  });
}

std::map<std::string, std::vector<hms::ColumnStatisticsObj>> Statistics::get_by_partition(
    const Query& query, const std::vector<std::string>& partitions) const {
  std::map<std::string, std::vector<hms::ColumnStatisticsObj>> found;
  for (auto& [name, statistics] : get_each(query, partitions))
    found.emplace(name, std::move(statistics.statsObj));
  return found;
}

std::map<std::string, hms::ColumnStatistics> Statistics::get_each(
    const Query& query, const std::vector<std::string>& partitions) const {
  std::map<std::string, hms::ColumnStatistics> found;
  for_each_partition(context_.store, query, partitions,
                     [&](const std::string& name, auto& records) {
                       found.emplace(name, assemble(query, name, std::move(records)));
                     });
  return found;
}

hms::AggrStats Statistics::aggregate(const Query& query,
                                     const std::vector<std::string>& partitions) const {
  const size_t column_count = sorted_names(query.columns).size();
  hms::AggrStats aggregate;
  std::map<std::string, hms::ColumnStatisticsObj> totals;
  for_each_partition(
      context_.store, query, partitions, [&](const std::string& /*name*/, auto& records) {
        size_t counted = 0;
        for (const store::StatisticsRecord& record : records) {
          const auto [total, is_first] = totals.try_emplace(record.column.colName, record.column);
          if (is_first || merge_statistics(total->second.statsData, record.column.statsData))
            ++counted;
        }
        if (counted == column_count) ++aggregate.partsFound;
      });
  for (auto& [name, total] : totals) aggregate.colStats.push_back(std::move(total));
  return aggregate;
}

void Statistics::update(const Caller& /*caller*/, const std::vector<hms::ColumnStatistics>& batch,
                        bool merge, const std::string& engine) const {
  context_.store.write([&](Transaction& transaction) {
    Recent recent(transaction);
    if (batch.size() > 1) {
      // A batch is about one table, as a rule. If not, this only reads some that are not needed.
      std::vector<std::string> names;
      names.reserve(batch.size());
      for (const hms::ColumnStatistics& statistics : batch)
        names.push_back(statistics.statsDesc.partName);
      const hms::ColumnStatisticsDesc& first = batch.front().statsDesc;
      recent.read_ahead({first.dbName, first.tableName, first.catName}, std::move(names));
    }
    for (const hms::ColumnStatistics& statistics : batch) {
      // Both have a default, so the one that differs from it was meant.
      const std::string own = engine_or_hive(statistics.engine);
      const hms::ColumnStatisticsDesc& about = statistics.statsDesc;
      update_one(context_, transaction, recent, {about.dbName, about.tableName, about.catName},
                 about.isTblLevel ? std::nullopt : std::optional(about.partName), statistics, merge,
                 own == "hive" ? engine_or_hive(engine) : own);
    }
  });
}

void Statistics::remove(const Caller& /*caller*/, const Query& query,
                        const std::vector<std::string>& partitions) const {
  context_.store.write([&](Transaction& transaction) {
    bool had_any = partitions.empty() && remove_one(context_, transaction, query, std::nullopt);
    for (const std::string& partition : partitions)
      had_any = remove_one(context_, transaction, query, partition) || had_any;
    if (had_any) return;
    fail(ErrorKind::kNoSuchObject, "Column stats doesn't exist for db=", query.table.database.name,
         " table=", query.table.name, partitions.empty() ? "" : " partition=" + partitions.front(),
         " col=", query.columns.empty() ? "" : query.columns.front());
  });
}

void Statistics::add_runtime(const Caller& /*caller*/, hms::RuntimeStat statistics) const {
  statistics.createTime = now_seconds();
  context_.store.write(
      [&](Transaction& transaction) { store::insert_runtime_statistics(transaction, statistics); });
}

std::vector<hms::RuntimeStat> Statistics::runtime(
    const hms::GetRuntimeStatsRequest& request) const {
  std::vector<hms::RuntimeStat> found;
  std::int64_t weight = 0;
  const std::int64_t before =
      request.maxCreateTime > 0 ? request.maxCreateTime : std::numeric_limits<std::int64_t>::max();
  context_.store.read([&](const Snapshot& snapshot) {
    store::scan_runtime_statistics(snapshot, before, [&](hms::RuntimeStat statistics) {
      weight += found.emplace_back(std::move(statistics)).weight;
      return request.maxWeight < 0 || weight < request.maxWeight;
    });
  });
  return found;
}

void add_initial_statistics(const Context& context, Transaction& transaction,
                            const TableName& table, const std::optional<std::string>& partition,
                            const hms::ColumnStatistics& statistics) {
  if (statistics.statsObj.empty()) return;
  Recent recent(transaction);
  update_one(context, transaction, recent, table, partition, statistics, /*merge=*/false,
             engine_or_hive(statistics.engine));
}

bool discard_statistics(Transaction& transaction, std::int64_t owner_id,
                        const std::vector<std::string>& columns, Parameters& parameters) {
  if (columns.empty()) return false;
  for (const std::string& column : columns) {
    if (!column.empty()) store::delete_statistics(transaction, owner_id, column, "");
  }
  const std::string before(parameter(parameters, kAccuracy));
  set_columns_accurate(parameters, columns, false);
  return parameter(parameters, kAccuracy) != before;
}

}  // namespace skep::catalog
