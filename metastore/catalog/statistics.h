#pragma once

#include <skep/hms/statistics_types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "model/names.h"
#include "model/parameters.h"
#include "store/tables.h"

namespace skep::catalog {

/// Column statistics, kept apart for each engine. An empty engine is `hive`.
class Statistics {
 public:
  explicit Statistics(const Context& context) : context_(context) {}

  struct Query {
    TableName table;
    std::vector<std::string> columns;
    std::string engine;
  };

  /// Of the table, or of one partition. Columns without statistics are passed over.
  [[nodiscard]] hms::ColumnStatistics get(const Query& query,
                                          const std::optional<std::string>& partition = {}) const;

  /// By partition name. Partitions without any are passed over.
  [[nodiscard]] std::map<std::string, std::vector<hms::ColumnStatisticsObj>> get_by_partition(
      const Query& query, const std::vector<std::string>& partitions) const;

  /// `partsFound` counts the partitions that have statistics for every column.
  [[nodiscard]] hms::AggrStats aggregate(const Query& query,
                                         const std::vector<std::string>& partitions) const;

  /// Each replaces what its columns had, or with `merge` adds to it.
  void update(const Caller& caller, const std::vector<hms::ColumnStatistics>& batch, bool merge,
              const std::string& engine = "") const;

  /// Of the table if there are no partitions, and of every column if there are no columns. Throws
  /// if there was nothing to delete.
  void remove(const Caller& caller, const Query& query,
              const std::vector<std::string>& partitions) const;

  /// What Hive learns from running queries. It is kept for three days.
  void add_runtime(const Caller& caller, hms::RuntimeStat statistics) const;
  /// The newest first, until their weights reach the request's.
  [[nodiscard]] std::vector<hms::RuntimeStat> runtime(
      const hms::GetRuntimeStatsRequest& request) const;

 private:
  const Context& context_;
};

inline std::string engine_or_hive(const std::string& engine) {
  return engine.empty() ? "hive" : engine;
}

/// Gives each of a table's partitions, whose `ids` these are, what it has for the table's columns.
void attach_statistics(const Snapshot& snapshot, const store::TableOutline& table,
                       std::span<const std::int64_t> ids, const std::string& engine,
                       std::span<hms::Partition> partitions);

/// Those that came with the definition of a new table or partition, whatever object they name.
void add_initial_statistics(const Context& context, Transaction& transaction,
                            const TableName& table, const std::optional<std::string>& partition,
                            const hms::ColumnStatistics& statistics);

/// Deletes the statistics of these columns of a table or partition, and takes them off its list of
/// accurate ones. Returns whether that changed `parameters`.
bool discard_statistics(Transaction& transaction, std::int64_t owner_id,
                        const std::vector<std::string>& columns, Parameters& parameters);

}  // namespace skep::catalog
