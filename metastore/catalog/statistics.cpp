#include "catalog/statistics.h"

#include <skep/partition_name.h>

#include <algorithm>
#include <set>

#include "base/clock.h"
#include "base/text.h"
#include "model/column_statistics.h"
#include "model/column_type.h"
#include "store/selection.h"
#include "store/statistics.h"

namespace skep::catalog {
namespace {

std::vector<std::string> sorted_names(const std::vector<std::string>& columns) {
  std::set<std::string> names;
  for (const std::string& column : columns) names.insert(lower_case(column));
  return {names.begin(), names.end()};
}

/// The id of the table, or of its partition.
std::int64_t owner_id(const Snapshot& snapshot, const store::TableOutline& table,
                      const std::optional<std::string>& partition) {
  return partition
             ? store::selected_partitions(snapshot, table, {Selector::Name{*partition}}).front().id
             : table.id;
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
    const std::int64_t id =
        owner_id(snapshot, store::require_table(snapshot, query.table), partition);
    return assemble(query, partition,
                    store::find_statistics(snapshot, id, sorted_names(query.columns),
                                           engine_or_hive(query.engine)));
  });
}

std::map<std::string, std::vector<hms::ColumnStatisticsObj>> Statistics::get_by_partition(
    const Query& query, const std::vector<std::string>& partitions) const {
  std::map<std::string, std::vector<hms::ColumnStatisticsObj>> found;
  for_each_partition(
      context_.store, query, partitions, [&](const std::string& name, auto& records) {
        found.emplace(name, std::move(assemble(query, name, std::move(records)).statsObj));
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

void attach_statistics(const Snapshot& snapshot, const store::TableOutline& table,
                       std::span<const std::int64_t> ids, const std::string& engine,
                       std::span<hms::Partition> partitions) {
  const Statistics::Query query{
      table.name, sorted_names(column_names(store::read_columns(snapshot, table.id))), engine};
  auto records = store::find_statistics(snapshot, ids, query.columns, engine_or_hive(engine));
  for (size_t i = 0; i < ids.size(); ++i) {
    const auto found = records.find(ids[i]);
    if (found == records.end()) continue;
    hms::Partition& partition = partitions[i];
    partition.colStats =
        assemble(query, partition_name(table.keys, partition.values), std::move(found->second));
    partition.__isset.colStats = true;
  }
}

}  // namespace skep::catalog
