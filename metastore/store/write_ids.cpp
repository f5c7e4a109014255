#include "store/write_ids.h"
#include <skep/hms/transactions_types.h>
#include "base/error.h"

namespace skep::store {
namespace {

std::optional<WriteCounter> find_counter(const Snapshot& snapshot, const CounterPlace& place) {
  if (place.name.database.catalog != kDefaultCatalog) return std::nullopt;
  const auto row = snapshot.sql.query<
      "SELECT id, last_write_id, last_changing_write_id FROM skep_write_counters"
      " WHERE dropped_table_id = ? AND database_name = ? AND table_name = ?">(
      place.dropped_table_id, place.name.database.name, place.name.name);
  if (!row->next()) return std::nullopt;
  return WriteCounter{row->integer(0), row->integer(1), row->integer(2)};
}

bool has_open_writer(const Snapshot& snapshot, std::int64_t counter_id) {
  return snapshot.sql.exists<
      "SELECT 1 FROM skep_write_ids JOIN skep_transactions ON id = transaction_id"
      " WHERE counter_id = ? AND is_aborted = 0 AND state = ?">(counter_id, hms::TxnState::OPEN);
}

void erase_counter(Transaction& transaction, std::int64_t id) {
  transaction.sql.execute<"DELETE FROM skep_write_ids WHERE counter_id = ?">(id);
  transaction.sql.execute<"DELETE FROM skep_write_sets WHERE counter_id = ?">(id);
  transaction.sql.execute<"DELETE FROM skep_write_counters WHERE id = ?">(id);
}

}  // namespace

std::optional<WriteCounter> find_write_counter(const Snapshot& snapshot, const TableName& name) {
  return find_counter(snapshot, {name});
}

WriteCounter find_or_insert_write_counter(Transaction& transaction, const TableName& name) {
  if (const auto found = find_write_counter(transaction, name)) return *found;
  const WriteCounter counter{transaction.next_id()};
  transaction.sql.execute<"INSERT INTO skep_write_counters VALUES (?, 0, ?, ?, 0, 0)">(
      counter.id, name.database.name, name.name);
  return counter;
}

std::string write_counter_name(const Snapshot& snapshot, std::int64_t counter_id) {
  const auto row =
      snapshot.sql.query<"SELECT database_name, table_name FROM skep_write_counters WHERE id = ?">(
          counter_id);
  return row->next() ? row->string(0) + "." + row->string(1) : "";
}

void set_last_write_id(Transaction& transaction, std::int64_t counter_id, std::int64_t write_id) {
  transaction.sql.execute<"UPDATE skep_write_counters SET last_write_id = ? WHERE id = ?">(
      write_id, counter_id);
}

void note_change(Transaction& transaction, std::int64_t counter_id, std::int64_t txn_id) {
  constexpr sql::Text kWriteId = "coalesce(?, last_write_id + 1)";
  const auto write_id = find_write_id(transaction, counter_id, txn_id);
  transaction.sql
      .execute<sql::Text("UPDATE skep_write_counters SET last_changing_write_id = ") + kWriteId +
               sql::Text(" WHERE id = ? AND last_changing_write_id < ") + kWriteId>(
          write_id, counter_id, write_id);
}

void note_rows_removed(Transaction& transaction, const TableName& table) {
  if (const auto counter = find_write_counter(transaction, table))
    note_change(transaction, counter->id, /*txn_id=*/0);
}

void move_write_counter(Transaction& transaction, const CounterPlace& from,
                        const CounterPlace& to) {
  const auto counter = find_counter(transaction, from);
  if (!counter) return;
  if (const auto stale = find_counter(transaction, to)) {
    if (has_open_writer(transaction, stale->id)) {
      fail(ErrorKind::kInvalidOperation, "An open transaction is writing to ", to.name.text(),
           "; try again when it has ended");
    }
    erase_counter(transaction, stale->id);
  }
  transaction.sql.execute<
      "UPDATE skep_write_counters SET dropped_table_id = ?, database_name = ?, table_name = ?"
      " WHERE id = ?">(to.dropped_table_id, to.name.database.name, to.name.name, counter->id);
}

void hand_down_write_ids(Transaction& transaction, const CounterPlace& dropped, bool files_stay) {
  const auto counter = find_counter(transaction, dropped);
  if (!counter || counter->last_write_id == 0 ||
      !(files_stay || has_open_writer(transaction, counter->id))) {
    return;
  }
  const std::int64_t heir = find_or_insert_write_counter(transaction, dropped.name).id;
  set_last_write_id(transaction, heir, counter->last_write_id);
  transaction.sql.execute<
      "INSERT INTO skep_write_ids SELECT ?, is_aborted, transaction_id, write_id"
      " FROM skep_write_ids WHERE counter_id = ?">(heir, counter->id);
}

void erase_write_counter_of(Transaction& transaction, std::int64_t dropped_table_id) {
  const auto ids = sql::integers(
      transaction.sql.query<"SELECT id FROM skep_write_counters WHERE dropped_table_id = ?">(
          dropped_table_id));
  for (const std::int64_t id : ids) erase_counter(transaction, id);
}

std::vector<WriteId> doubtful_write_ids(const Snapshot& snapshot, const TableName& table,
                                        std::int64_t first_txn_id) {
  if (table.database.catalog != kDefaultCatalog) return {};
  constexpr sql::Text kSelect =
      "SELECT write_id, transaction_id, is_aborted FROM skep_write_ids WHERE counter_id ="
      " (SELECT id FROM skep_write_counters"
      " WHERE dropped_table_id = 0 AND database_name = ? AND table_name = ?)";
  const auto rows =
      snapshot.sql.query<kSelect + sql::Text(" AND is_aborted = 1 UNION ALL ") + kSelect +
                         sql::Text(" AND is_aborted = 0 AND transaction_id >= ? ORDER BY 1")>(
          table.database.name, table.name, table.database.name, table.name, first_txn_id);
  std::vector<WriteId> writes;
  while (rows->next())
    writes.push_back({rows->integer(0), rows->integer(1), rows->integer(2) != 0});
  return writes;
}

std::optional<std::int64_t> find_write_id(const Snapshot& snapshot, std::int64_t counter_id,
                                          std::int64_t txn_id) {
  const auto row = snapshot.sql.query<
      "SELECT max(write_id) FROM skep_write_ids"
      " WHERE counter_id = ? AND is_aborted = 0 AND transaction_id = ?">(counter_id, txn_id);
  row->next();
  return row->optional_integer(0);
}

void insert_write_id(Transaction& transaction, std::int64_t counter_id, const WriteId& write) {
  transaction.sql.execute<"INSERT INTO skep_write_ids VALUES (?, 0, ?, ?)">(counter_id,
                                                                            write.txn_id, write.id);
  set_last_write_id(transaction, counter_id, write.id);
}

void abort_write_ids(Transaction& transaction, std::int64_t txn_id) {
  transaction.sql.execute<"UPDATE skep_write_ids SET is_aborted = 1 WHERE transaction_id = ?">(
      txn_id);
}

}  // namespace skep::store
