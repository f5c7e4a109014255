#pragma once

#include <skep/hms/statistics_types.h>

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "store/transaction.h"

// Column statistics. Their owner is a table or a partition, by id, so they follow it when it moves.
namespace skep::store {

struct StatisticsRecord {
  hms::ColumnStatisticsObj column;
  std::int64_t analyzed_time = 0;
};

/// `columns` are sorted, and so is the result.
std::vector<StatisticsRecord> find_statistics(const Snapshot& snapshot, std::int64_t owner_id,
                                              const std::vector<std::string>& columns,
                                              std::string_view engine);
/// The same for several owners. One that has none is left out.
std::map<std::int64_t, std::vector<StatisticsRecord>> find_statistics(
    const Snapshot& snapshot, std::span<const std::int64_t> owner_ids,
    const std::vector<std::string>& columns, std::string_view engine);

/// By owner and column.
using StatisticsRecords = std::map<std::pair<std::int64_t, std::string>, StatisticsRecord>;

/// Replaces what those columns had.
void put_statistics(Transaction& transaction, std::string_view engine,
                    const StatisticsRecords& records);

/// An empty `column` or `engine` means every one. Returns the columns that lost statistics.
std::vector<std::string> delete_statistics(Transaction& transaction, std::int64_t owner_id,
                                           std::string_view column, std::string_view engine);

/// What Hive learned from running queries, as bytes of its own.
void insert_runtime_statistics(Transaction& transaction, const hms::RuntimeStat& statistics);
/// Visits them from the newest, until `visit` returns false.
void scan_runtime_statistics(const Snapshot& snapshot, std::int64_t before_time,
                             const std::function<bool(hms::RuntimeStat)>& visit);
void forget_runtime_statistics_before(Transaction& transaction, std::int64_t time);

}  // namespace skep::store
