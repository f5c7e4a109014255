#include "store/locks.h"

#include <set>

#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT id, ordinal, lock_type, catalog_name, database_name, table_name, partition_name, "
    "transaction_id";
constexpr auto kSelectComponents =
    kSelect + sql::Text(" FROM skep_lock_components JOIN skep_locks ON id = lock_id");
constexpr auto kSelectLocks =
    kSelect + sql::Text(
                  ", heartbeat_at, acquired_at, details"
                  " FROM skep_locks LEFT JOIN skep_lock_components ON lock_id = id");

LockComponent read_component(const sql::Cursor& row) {
  return {row.integer(0), row.integer(1), static_cast<hms::LockType::type>(row.integer(2)),
          row.string(3),  row.string(4),  row.string(5),
          row.string(6),  row.integer(7)};
}

/// Of `kSelectLocks`: one for each component, and one for a lock that has none.
void add_row(const sql::Cursor& row, std::map<std::int64_t, LockRecord>& locks) {
  LockRecord& lock = locks.try_emplace(locks.end(), row.integer(0))->second;
  if (lock.id == 0) {
    lock.id = row.integer(0);
    lock.heartbeat_at = row.integer(8);
    lock.acquired_at = row.optional_integer(9);
    from_document(row.text(10), lock.holder);
    lock.holder.txnid = row.integer(7);
  }
  if (!row.is_null(1)) lock.components.push_back(read_component(row));
}

std::map<std::int64_t, LockRecord> in_order(std::map<std::int64_t, LockRecord> locks) {
  for (auto& [id, lock] : locks) std::ranges::sort(lock.components, {}, &LockComponent::ordinal);
  return locks;
}

}  // namespace

std::optional<LockRecord> find_lock(const Snapshot& snapshot, std::int64_t id) {
  std::map<std::int64_t, LockRecord> locks = find_locks(snapshot, {&id, 1});
  if (locks.empty()) return std::nullopt;
  return std::move(locks.begin()->second);
}

std::map<std::int64_t, LockRecord> find_locks(const Snapshot& snapshot,
                                              std::span<const std::int64_t> ids) {
  std::map<std::int64_t, LockRecord> locks;
  snapshot.sql.query_each<kSelectLocks + sql::Text(" WHERE id")>(
      ids, [&](const sql::Cursor& row) { add_row(row, locks); });
  return in_order(std::move(locks));
}

std::map<std::int64_t, LockRecord> all_locks(const Snapshot& snapshot) {
  std::map<std::int64_t, LockRecord> locks;
  for (const auto rows = snapshot.sql.query<kSelectLocks>(); rows->next();) add_row(*rows, locks);
  return in_order(std::move(locks));
}

std::vector<std::int64_t> locks_on_table(const Snapshot& snapshot, std::string_view database,
                                         std::string_view table) {
  // The index has the type before the table.
  const std::vector<std::int64_t> ids = sql::integers(
      snapshot.sql.query<"SELECT lock_id FROM skep_lock_components WHERE database_name = ?"
                         " AND lock_type IN (1, 2, 3, 4) AND table_name = ?">(database, table));
  const std::set<std::int64_t> distinct(ids.begin(), ids.end());
  return {distinct.begin(), distinct.end()};
}

std::vector<LockComponent> earlier_components_near(const Snapshot& snapshot,
                                                   const LockComponent& component,
                                                   std::span<const hms::LockType::type> types) {
  constexpr auto kInDatabase =
      kSelectComponents +
      sql::Text(" WHERE lock_id < ? AND catalog_name = ? AND database_name = ? AND");
  std::vector<LockComponent> found;
  const auto keep = [&](const sql::Cursor& row) { found.push_back(read_component(row)); };
  const auto& [lock_id, ordinal, own_type, catalog, database, table, partition, txn_id] = component;
  if (table.empty()) {
    snapshot.sql.query_each<kInDatabase + sql::Text(" lock_type")>(types, keep, lock_id, catalog,
                                                                   database);
  } else {
    snapshot.sql.query_each<kInDatabase + sql::Text(" table_name IN ('', ?) AND lock_type")>(
        types, keep, lock_id, catalog, database, table);
  }
  return found;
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
  // The sum leaves only the index by heartbeat to choose. The other would visit every live lock.
  return sql::integers(
      snapshot.sql
          .query<"SELECT id FROM skep_locks WHERE transaction_id + 0 = 0 AND heartbeat_at < ?">(
              time));
}

}  // namespace skep::store
