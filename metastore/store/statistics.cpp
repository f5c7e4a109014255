#include "store/statistics.h"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "store/documents.h"

namespace skep::store {
namespace {

void delete_row(Transaction& transaction, std::int64_t owner_id, std::string_view column,
                std::string_view engine) {
  transaction.sql.execute<
      "DELETE FROM skep_column_statistics WHERE owner_id = ? AND column_name = ? AND engine = ?">(
      owner_id, column, engine);
}

}  // namespace

std::map<std::int64_t, std::vector<StatisticsRecord>> find_statistics(
    const Snapshot& snapshot, std::span<const std::int64_t> owner_ids,
    const std::vector<std::string>& columns, std::string_view engine) {
  std::map<std::int64_t, std::vector<StatisticsRecord>> records;
  if (columns.empty()) return records;
  const auto read_row = [&](const sql::Cursor& row) {
    if (!std::ranges::binary_search(columns, row.text(1), std::less())) return;
    StatisticsRecord& record = records[row.integer(0)].emplace_back();
    record.column.colName = row.text(1);
    record.analyzed_time = row.integer(2);
    from_document(row.text(3), record.column);
  };
  snapshot.sql.query_each<
      "SELECT owner_id, column_name, analyzed_time, document FROM skep_column_statistics"
      " WHERE column_name BETWEEN ? AND ? AND engine = ? AND owner_id",
      " ORDER BY owner_id, column_name">(owner_ids, read_row, columns.front(), columns.back(),
                                         engine);
  return records;
}

std::vector<StatisticsRecord> find_statistics(const Snapshot& snapshot, std::int64_t owner_id,
                                              const std::vector<std::string>& columns,
                                              std::string_view engine) {
  return std::move(find_statistics(snapshot, std::span(&owner_id, 1), columns, engine)[owner_id]);
}

void put_statistics(Transaction& transaction, std::string_view engine,
                    const StatisticsRecords& records) {
  std::map<std::string_view, std::vector<std::int64_t>> owners_by_column;
  for (const auto& [key, record] : records) owners_by_column[key.second].push_back(key.first);
  for (const auto& [column, owners] : owners_by_column) {
    transaction.sql.execute_each<
        "DELETE FROM skep_column_statistics WHERE column_name = ? AND engine = ? AND owner_id">(
        std::span<const std::int64_t>(owners), column, engine);
  }
  for (const auto& [key, record] : records) {
    transaction.sql.execute<"INSERT INTO skep_column_statistics VALUES (?, ?, ?, ?, ?)">(
        key.first, key.second, engine, record.analyzed_time, to_document(record.column));
  }
}

std::vector<std::string> delete_statistics(Transaction& transaction, std::int64_t owner_id,
                                           std::string_view column, std::string_view engine) {
  constexpr sql::Text kSelect =
      "SELECT column_name, engine FROM skep_column_statistics WHERE owner_id = ?";
  std::vector<std::string> columns;
  std::vector<std::string> engines;
  for (const auto rows = column.empty()
                             ? transaction.sql.query<kSelect>(owner_id)
                             : transaction.sql.query<kSelect + sql::Text(" AND column_name = ?")>(
                                   owner_id, column);
       rows->next();) {
    if (!engine.empty() && rows->text(1) != engine) continue;
    columns.emplace_back(rows->text(0));
    engines.emplace_back(rows->text(1));
  }
  for (size_t i = 0; i < columns.size(); ++i)
    delete_row(transaction, owner_id, columns[i], engines[i]);
  return columns;
}

void insert_runtime_statistics(Transaction& transaction, const hms::RuntimeStat& statistics) {
  transaction.sql.execute<"INSERT INTO skep_runtime_statistics VALUES (?, ?, ?, ?)">(
      transaction.next_id(), statistics.createTime, statistics.weight,
      absl::Base64Escape(statistics.payload));
}

void scan_runtime_statistics(const Snapshot& snapshot, std::int64_t before_time,
                             const std::function<bool(hms::RuntimeStat)>& visit) {
  const auto visit_row = [&](const sql::Cursor& row) {
    hms::RuntimeStat statistics;
    statistics.__set_createTime(static_cast<std::int32_t>(row.integer(1)));
    statistics.weight = static_cast<std::int32_t>(row.integer(2));
    absl::Base64Unescape(row.text(3), &statistics.payload);
    return visit(std::move(statistics));
  };
  snapshot.sql.scan<
      "SELECT id, create_time, weight, payload FROM skep_runtime_statistics WHERE create_time < ?"
      " AND id <= ? ORDER BY id DESC">(std::numeric_limits<std::int64_t>::max(), visit_row,
                                       before_time);
}

void forget_runtime_statistics_before(Transaction& transaction, std::int64_t time) {
  transaction.sql.execute<"DELETE FROM skep_runtime_statistics WHERE create_time < ?">(time);
}

}  // namespace skep::store
