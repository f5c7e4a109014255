#include "store/locks.h"

#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelectComponents =
    "SELECT lock_id, ordinal, lock_type, catalog_name, database_name, table_name, partition_name,"
    " transaction_id FROM skep_lock_components JOIN skep_locks ON id = lock_id";

std::vector<LockComponent> read_components(const sql::Rows& rows) {
  std::vector<LockComponent> components;
  while (rows->next()) {
    components.push_back({rows->integer(0), rows->integer(1),
                          static_cast<hms::LockType::type>(rows->integer(2)), rows->string(3),
                          rows->string(4), rows->string(5), rows->string(6), rows->integer(7)});
  }
  return components;
}

}  // namespace

std::optional<LockRecord> find_lock(const Snapshot& snapshot, std::int64_t id) {
  const auto row = snapshot.sql.query<
      "SELECT heartbeat_at, acquired_at, details, transaction_id FROM skep_locks WHERE id = ?">(id);
  if (!row->next()) return std::nullopt;
  LockRecord lock{id, row->integer(0), row->optional_integer(1)};
  from_document(row->text(2), lock.holder);
  lock.holder.txnid = row->integer(3);
  lock.components = read_components(
      snapshot.sql.query<kSelectComponents + sql::Text(" WHERE lock_id = ? ORDER BY ordinal")>(id));
  return lock;
}

std::vector<std::int64_t> lock_ids(const Snapshot& snapshot) {
  return sql::integers(snapshot.sql.query<"SELECT id FROM skep_locks ORDER BY id">());
}

std::vector<LockComponent> earlier_components_near(const Snapshot& snapshot,
                                                   const LockComponent& component,
                                                   hms::LockType::type type) {
  constexpr auto kInDatabase =
      kSelectComponents +
      sql::Text(" WHERE lock_id < ? AND catalog_name = ? AND database_name = ? AND lock_type = ?");
  const auto& [lock_id, ordinal, own_type, catalog, database, table, partition, txn_id] = component;
  if (table.empty())
    return read_components(snapshot.sql.query<kInDatabase>(lock_id, catalog, database, type));
  return read_components(snapshot.sql.query<kInDatabase + sql::Text(" AND table_name IN ('', ?)")>(
      lock_id, catalog, database, type, table));
}

void insert_lock(Transaction& transaction, const LockRecord& lock) {
  transaction.sql.execute<"INSERT INTO skep_locks VALUES (?, ?, ?, ?, ?)">(
      lock.id, lock.heartbeat_at, lock.acquired_at, to_document(lock.holder), lock.holder.txnid);
  for (const LockComponent& part : lock.components) {
    transaction.sql.execute<"INSERT INTO skep_lock_components VALUES (?, ?, ?, ?, ?, ?, ?)">(
        part.lock_id, part.ordinal, part.type, part.catalog, part.database, part.table,
        part.partition);
  }
}

void update_lock_times(Transaction& transaction, const LockRecord& lock) {
  transaction.sql.execute<"UPDATE skep_locks SET heartbeat_at = ?, acquired_at = ? WHERE id = ?">(
      lock.heartbeat_at, lock.acquired_at, lock.id);
}

void delete_lock(Transaction& transaction, std::int64_t id) {
  transaction.sql.execute<"DELETE FROM skep_lock_components WHERE lock_id = ?">(id);
  transaction.sql.execute<"DELETE FROM skep_locks WHERE id = ?">(id);
}

std::vector<std::int64_t> locks_of_txn(const Snapshot& snapshot, std::int64_t txn_id) {
  return sql::integers(
      snapshot.sql.query<"SELECT id FROM skep_locks WHERE transaction_id = ?">(txn_id));
}

std::vector<std::int64_t> locks_silent_since(const Snapshot& snapshot, std::int64_t time) {
  return sql::integers(
      snapshot.sql.query<"SELECT id FROM skep_locks WHERE transaction_id = 0 AND heartbeat_at < ?">(
          time));
}

}  // namespace skep::store
