#pragma once

#include <skep/hms/locks_types.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "store/transaction.h"

namespace skep::store {

/// One of the things that a lock is on. An empty table or partition stands for all of them.
struct LockComponent {
  std::int64_t lock_id = 0;
  std::int64_t ordinal = 0;
  hms::LockType::type type = hms::LockType::EXCLUSIVE;
  std::string catalog;
  std::string database;
  std::string table;
  std::string partition;
  std::int64_t txn_id = 0;  ///< Of its lock; 0 for none.
};

struct LockRecord {
  std::int64_t id = 0;
  std::int64_t heartbeat_at = 0;
  std::optional<std::int64_t> acquired_at;
  hms::LockRequest holder;  ///< Its user, host, agent and transaction.
  std::vector<LockComponent> components;
};

std::optional<LockRecord> find_lock(const Snapshot& snapshot, std::int64_t id);

/// Each visits locks in order of id. A visitor may query the store.
using LockVisitor = std::function<void(const LockRecord&)>;
void scan_locks(const Snapshot& snapshot, const LockVisitor& visit);
void scan_locks_of_txn(const Snapshot& snapshot, std::int64_t txn_id, const LockVisitor& visit);
/// With only their components on a table of this name, in any catalog.
void scan_locks_on_table(const Snapshot& snapshot, std::string_view database,
                         std::string_view table, const LockVisitor& visit);
/// With only the first `components` of all, leaving out `locks_silent_since(time)`.
void scan_first_locks(const Snapshot& snapshot, std::int64_t components, std::int64_t time,
                      const LockVisitor& visit);

/// The components of earlier locks of those types on `component`'s table, its database, or any
/// table if it is on a database.
std::vector<LockComponent> earlier_components_near(const Snapshot& snapshot,
                                                   const LockComponent& component,
                                                   std::span<const hms::LockType::type> types);

void insert_lock(Transaction& transaction, const LockRecord& lock);
void update_lock_times(Transaction& transaction, const LockRecord& lock);
void delete_lock(Transaction& transaction, std::int64_t id);

std::vector<std::int64_t> locks_of_txn(const Snapshot& snapshot, std::int64_t txn_id);
/// Of those outside transactions. The others last as long as theirs.
std::vector<std::int64_t> locks_silent_since(const Snapshot& snapshot, std::int64_t time);

}  // namespace skep::store
