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

/// A write in progress. All of it is committed or none.
struct Transaction : Snapshot {
  /// Positive, and unique among objects of every kind.
  std::int64_t next_id() { return ++counters.last_id; }

  /// Logs a change, which is how every server learns that its cached replies are stale.
  void touch(const Scope& scope, std::optional<NameRange> partitions = std::nullopt) {
    append_change(sql, ++counters.last_change_id, {scope, std::move(partitions)});
  }

  Counters counters;
};

/// For a store that another Skep has upgraded.
[[noreturn]] void refuse_changed_schema();

Counters read_counters(const Snapshot& snapshot);
/// The start of every write: it waits until no other, in any process, is under way.
Counters lock_counters(sql::Connection& sql);
void write_counters(sql::Connection& sql, const Counters& counters);

}  // namespace skep::store
