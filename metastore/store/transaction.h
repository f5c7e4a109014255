#pragma once

#include <cstdint>

#include "sql/connection.h"
#include "store/changes.h"

namespace skep::store {

/// One consistent view of the store. The queries are free functions, in one file per subject.
struct Snapshot {
  sql::Connection& sql;
};

/// The counters in the row that every write locks.
struct Counters {
  bool operator==(const Counters&) const = default;

  std::int64_t last_id = 0;
  std::int64_t last_change_id = 0;
  std::int64_t finished_moves = 0;
  std::int64_t last_event_id = 0;
  std::int64_t last_txn_id = 0;
  std::int64_t open_moves = 0;
};

/// Counters that have been asked for. Until they are needed, that costs no round trip of its own.
class [[nodiscard]] PendingCounters {
 public:
  explicit PendingCounters(sql::Rows row) : row_(std::move(row)) {}

  /// Throws if another Skep has upgraded the store.
  const Counters& get();

 private:
  sql::Rows row_;  ///< Null once it has been read.
  Counters counters_;
};

PendingCounters ask_for_counters(const Snapshot& snapshot);
inline Counters read_counters(const Snapshot& snapshot) { return ask_for_counters(snapshot).get(); }
/// The start of every write: what follows it waits until no other, in any process, is under way.
PendingCounters lock_counters(sql::Connection& sql);

/// A write in progress. All of it is committed or none.
///
/// Its statements and counters are the only writer's. Its lock travels with the first of them to be
/// read, though, so it must `wait_for_lock` before it relies on anything else, such as a lease.
class Transaction : public Snapshot {
 public:
  /// The connection must have begun a write.
  explicit Transaction(sql::Connection& connection)
      : Snapshot{connection}, before_(lock_counters(connection)) {}

  void wait_for_lock() const { before_.get(); }

  Counters& counters() { return changed_ ? *changed_ : changed_.emplace(before_.get()); }
  [[nodiscard]] const Counters& counters() const { return changed_ ? *changed_ : before_.get(); }

  /// Positive, and unique among objects of every kind.
  std::int64_t next_id() { return ++counters().last_id; }

  /// Logs a change, which is how every server learns that its cached replies are stale.
  void touch(const Scope& scope, std::optional<NameRange> partitions = std::nullopt) {
    append_change(sql, ++counters().last_change_id, {scope, std::move(partitions)});
  }

  /// The last step before the commit.
  void save_counters();

 private:
  mutable PendingCounters before_;
  std::optional<Counters> changed_;
};

/// For a store that another Skep has upgraded.
[[noreturn]] void refuse_changed_schema();

}  // namespace skep::store
