#include "store/statistics.h"

#include <algorithm>

#include <absl/strings/escaping.h>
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

std::vector<StatisticsRecord> find_statistics(const Snapshot& snapshot, std::int64_t owner_id,
                                              const std::vector<std::string>& columns,
                                              std::string_view engine) {
  std::vector<StatisticsRecord> records;
  if (columns.empty()) return records;
  const auto rows = snapshot.sql.query<
      "SELECT column_name, analyzed_time, document FROM skep_column_statistics WHERE owner_id = ?"
      " AND column_name BETWEEN ? AND ? AND engine = ? ORDER BY column_name">(
      owner_id, columns.front(), columns.back(), engine);
  while (rows->next()) {
    if (!std::ranges::binary_search(columns, rows->text(0), std::less())) continue;
    StatisticsRecord& record = records.emplace_back();
    record.column.colName = rows->text(0);
    record.analyzed_time = rows->integer(1);
    from_document(rows->text(2), record.column);
  }
  return records;
}

void put_statistics(Transaction& transaction, std::int64_t owner_id, std::string_view engine,
                    const StatisticsRecord& record) {
  delete_row(transaction, owner_id, record.column.colName, engine);
  transaction.sql.execute<"INSERT INTO skep_column_statistics VALUES (?, ?, ?, ?, ?)">(
      owner_id, record.column.colName, engine, record.analyzed_time, to_document(record.column));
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
  const auto rows = snapshot.sql.query<
      "SELECT create_time, weight, payload FROM skep_runtime_statistics WHERE create_time < ?"
      " ORDER BY id DESC">(before_time);
  while (rows->next()) {
    hms::RuntimeStat statistics;
    statistics.__set_createTime(static_cast<std::int32_t>(rows->integer(0)));
    statistics.weight = static_cast<std::int32_t>(rows->integer(1));
    absl::Base64Unescape(rows->text(2), &statistics.payload);
    if (!visit(std::move(statistics))) return;
  }
}

void forget_runtime_statistics_before(Transaction& transaction, std::int64_t time) {
  transaction.sql.execute<"DELETE FROM skep_runtime_statistics WHERE create_time < ?">(time);
}

}  // namespace skep::store
