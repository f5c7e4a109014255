#pragma once

#include <skep/hms/locks_types.h>

#include <map>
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
/// Those that exist, by id.
std::map<std::int64_t, LockRecord> find_locks(const Snapshot& snapshot,
                                              std::span<const std::int64_t> ids);
std::map<std::int64_t, LockRecord> all_locks(const Snapshot& snapshot);
/// Those with a component on a table of this name, in any catalog. In order too.
std::vector<std::int64_t> locks_on_table(const Snapshot& snapshot, std::string_view database,
                                         std::string_view table);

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
