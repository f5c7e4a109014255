#include "store/locks.h"

#include "store/by_id.h"
#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT id, ordinal, lock_type, catalog_name, database_name, table_name, partition_name, "
    "transaction_id";
constexpr auto kSelectComponents =
    kSelect + sql::Text(" FROM skep_lock_components JOIN skep_locks ON id = lock_id");
constexpr auto kSelectAll = kSelect + sql::Text(", heartbeat_at, acquired_at, details FROM");
constexpr auto kSelectLocks =
    kSelectAll + sql::Text(" skep_locks LEFT JOIN skep_lock_components ON lock_id = id");

LockComponent read_component(const sql::Cursor& row) {
  return {row.integer(0), row.integer(1), static_cast<hms::LockType::type>(row.integer(2)),
          row.string(3),  row.string(4),  row.string(5),
          row.string(6),  row.integer(7)};
}

/// The rows are in order of id: one for each component, and one for a lock that has none.
void visit_locks(const sql::Rows& rows, const LockVisitor& visit) {
  LockRecord lock;
  std::string details;  // Neighbours often have one holder.
  for (bool has_row = rows->next(); has_row;) {
    lock.id = rows->integer(0);
    lock.heartbeat_at = rows->integer(8);
    lock.acquired_at = rows->optional_integer(9);
    if (rows->text(10) != details) from_document(details = rows->text(10), lock.holder);
    lock.holder.txnid = rows->integer(7);
    lock.components.clear();
    for (; has_row && rows->integer(0) == lock.id; has_row = rows->next()) {
      if (!rows->is_null(1)) lock.components.push_back(read_component(*rows));
    }
    std::ranges::sort(lock.components, {}, &LockComponent::ordinal);
    visit(lock);
  }
}

}  // namespace

std::optional<LockRecord> find_lock(const Snapshot& snapshot, std::int64_t id) {
  std::optional<LockRecord> found;
  visit_locks(snapshot.sql.query<kSelectLocks + sql::Text(" WHERE id = ?")>(id),
              [&](const LockRecord& lock) { found = lock; });
  return found;
}

void scan_locks(const Snapshot& snapshot, const LockVisitor& visit) {
  visit_locks(snapshot.sql.query<kSelectLocks + sql::Text(" ORDER BY id")>(), visit);
}

void scan_locks_of_txn(const Snapshot& snapshot, std::int64_t txn_id, const LockVisitor& visit) {
  visit_locks(
      snapshot.sql.query<kSelectLocks + sql::Text(" WHERE transaction_id = ?") + kFewById>(txn_id),
      visit);
}

void scan_locks_on_table(const Snapshot& snapshot, std::string_view database,
                         std::string_view table, const LockVisitor& visit) {
  // The index has the type before the table.
  constexpr sql::Text kOnTable =
      " skep_lock_components JOIN skep_locks ON id = lock_id"
      " WHERE database_name = ? AND lock_type IN (1, 2, 3, 4) AND table_name = ?";
  visit_locks(snapshot.sql.query<kSelectAll + kOnTable + kFewById>(database, table), visit);
}

void scan_first_locks(const Snapshot& snapshot, std::int64_t components, std::int64_t time,
                      const LockVisitor& visit) {
  constexpr sql::Text kFirst =
      " skep_locks JOIN skep_lock_components ON lock_id = id"
      " WHERE transaction_id + 0 <> 0 OR heartbeat_at + 0 >= ? ORDER BY id, ordinal LIMIT ?";
  visit_locks(snapshot.sql.query<kSelectAll + kFirst>(time, components), visit);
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
