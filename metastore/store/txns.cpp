#include "store/txns.h"

#include "base/clock.h"
#include "store/by_id.h"
#include "store/documents.h"
#include "store/locks.h"

namespace skep::store {
namespace {

using hms::TxnState;

constexpr sql::Text kSelect =
    "SELECT id, state, transaction_type, started_at, heartbeat_at, details, abort_reason"
    " FROM skep_transactions";

TxnRecord read_row(const sql::Cursor& row) {
  TxnRecord txn{row.integer(0), static_cast<TxnState::type>(row.integer(1)),
                static_cast<hms::TxnType::type>(row.integer(2)), row.integer(3), row.integer(4)};
  from_document(row.text(5), txn.owner);
  txn.abort_reason = row.string(6);
  return txn;
}

std::vector<Write> writes_of(const Snapshot& snapshot, std::span<const std::int64_t> txn_ids) {
  std::vector<Write> writes;
  snapshot.sql.query_each<
      "SELECT transaction_id, counter_id, kind, partition_name FROM skep_write_sets"
      " WHERE transaction_id">(txn_ids, [&](const sql::Cursor& row) {
    writes.push_back(
        {row.integer(0), row.integer(1), static_cast<WriteKind>(row.integer(2)), row.string(3)});
  });
  return writes;
}

}  // namespace

std::optional<TxnRecord> find_txn(const Snapshot& snapshot, std::int64_t id) {
  const auto row = snapshot.sql.query<kSelect + sql::Text(" WHERE id = ?")>(id);
  return row->next() ? std::optional(read_row(*row)) : std::nullopt;
}

std::vector<TxnRecord> uncommitted_txns(const Snapshot& snapshot) {
  const auto rows = snapshot.sql.query<kSelect + sql::Text(" WHERE commit_mark = 0") + kFewById>();
  std::vector<TxnRecord> txns;
  while (rows->next()) txns.push_back(read_row(*rows));
  return txns;
}

std::vector<TxnStatus> uncommitted_statuses(const Snapshot& snapshot) {
  const auto rows = snapshot.sql.query<
      "SELECT id, state, transaction_type FROM skep_transactions WHERE commit_mark = 0">();
  std::vector<TxnStatus> txns;
  while (rows->next()) {
    txns.push_back({rows->integer(0), static_cast<TxnState::type>(rows->integer(1)),
                    static_cast<hms::TxnType::type>(rows->integer(2))});
  }
  std::ranges::sort(txns, {}, &TxnStatus::id);
  return txns;
}

std::vector<std::int64_t> open_txns_silent_since(const Snapshot& snapshot, std::int64_t time) {
  return sql::integers(
      snapshot.sql.query<"SELECT id FROM skep_transactions WHERE state = ? AND heartbeat_at < ?">(
          TxnState::OPEN, time));
}

void insert_txn(Transaction& transaction, const TxnRecord& txn) {
  transaction.sql.execute<"INSERT INTO skep_transactions VALUES (?, ?, ?, ?, ?, 0, ?, '')">(
      txn.id, txn.state, txn.type, txn.started_at, txn.heartbeat_at, to_document(txn.owner));
}

void set_txn_heartbeat(Transaction& transaction, std::int64_t id, std::int64_t time) {
  transaction.sql.execute<"UPDATE skep_transactions SET heartbeat_at = ? WHERE id = ?">(time, id);
}

void end_txn(Transaction& transaction, const TxnRecord& txn) {
  const std::int64_t id = txn.id;
  transaction.sql.execute<
      "UPDATE skep_transactions SET state = ?, heartbeat_at = ?, commit_mark = ?, abort_reason = ?"
      " WHERE id = ?">(txn.state, now_millis(),
                       txn.state == TxnState::COMMITTED ? transaction.counters().last_txn_id : 0,
                       txn.abort_reason, id);
  transaction.sql.execute<"DELETE FROM skep_rebuilds WHERE transaction_id = ?">(id);
  for (const std::int64_t lock_id : locks_of_txn(transaction, id))
    delete_lock(transaction, lock_id);
}

std::vector<std::int64_t> forgettable_txns(const Snapshot& snapshot, std::int64_t time) {
  const auto oldest =
      snapshot.sql.query<"SELECT min(id) FROM skep_transactions WHERE state = ?">(TxnState::OPEN);
  oldest->next();
  const std::int64_t oldest_open =
      oldest->optional_integer(0).value_or(std::numeric_limits<std::int64_t>::max());
  return sql::integers(
      snapshot.sql.query<
          "SELECT id FROM skep_transactions WHERE state = ? AND heartbeat_at < ?"
          " AND commit_mark < ?"
          " UNION ALL SELECT id FROM skep_transactions t WHERE state = ? AND heartbeat_at < ?"
          " AND NOT EXISTS (SELECT 1 FROM skep_write_sets JOIN skep_write_counters c"
          " ON c.id = counter_id WHERE transaction_id = t.id AND last_write_id = 0) LIMIT 1000">(
          TxnState::COMMITTED, time, oldest_open, TxnState::ABORTED, time));
}

void forget_txn(Transaction& transaction, std::int64_t id) {
  // With an equality, PostgreSQL may choose the primary key, though its first column is not given.
  transaction.sql
      .execute<"DELETE FROM skep_write_ids WHERE transaction_id = ? AND is_aborted <> 1">(id);
  transaction.sql.execute<"DELETE FROM skep_write_sets WHERE transaction_id = ?">(id);
  transaction.sql.execute<"DELETE FROM skep_transactions WHERE id = ?">(id);
}

void add_to_write_set(Transaction& transaction, const std::set<Write>& writes) {
  if (writes.empty()) return;
  std::set<Write> fresh = writes;
  for (const Write& known : write_set_of(transaction, writes.begin()->txn_id)) fresh.erase(known);
  for (const auto& [txn_id, counter_id, kind, partition] : fresh)
    transaction.sql.execute<"INSERT INTO skep_write_sets VALUES (?, ?, ?, ?)">(txn_id, counter_id,
                                                                               kind, partition);
}

void forget_planned_change(Transaction& transaction, std::int64_t txn_id, std::int64_t counter_id) {
  transaction.sql.execute<
      "DELETE FROM skep_write_sets WHERE transaction_id = ? AND counter_id = ? AND kind = ?">(
      txn_id, counter_id, WriteKind::kPlannedChange);
}

std::vector<Write> write_set_of(const Snapshot& snapshot, std::int64_t txn_id) {
  return writes_of(snapshot, {&txn_id, 1});
}

std::vector<Write> writes_committed_during(const Snapshot& snapshot, std::int64_t txn_id) {
  // As one query, PostgreSQL may start from the writes, and read them all.
  return writes_of(
      snapshot,
      sql::integers(
          snapshot.sql.query<"SELECT id FROM skep_transactions WHERE commit_mark >= ?">(txn_id)));
}

}  // namespace skep::store
