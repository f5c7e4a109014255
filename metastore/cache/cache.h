#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "cache/partition_encoder.h"
#include "store/store.h"

namespace skep::cache {

class PartitionIndex;

/// Of a table without an index: all that a read needs besides the rows of its partitions.
struct UnindexedTable {
  [[nodiscard]] size_t bytes() const;

  store::TableOutline outline;
  Tails tails;
};

/// What reads of one table's partitions have cost without an index, to tell when one would pay.
struct IndexDemand {
  std::mutex building;
  std::atomic<size_t> rows_read = 0;
  std::atomic<std::chrono::steady_clock::time_point> too_large_until;
  /// The table had at least this many partitions when last counted.
  std::atomic<size_t> known_to_exceed = 0;
};

/// Encoded replies and partition indexes, by scope, bounded in bytes. Thread-safe.
///
/// It is never stale. Every look-up first applies what the store's change log has gained, whoever
/// wrote it, so it sees each write that was acknowledged before it began.
///
/// A slow reader must not put back what a write has just invalidated. So a look-up also gives a
/// ticket, to be taken before the store is read, and a fill counts only if no change to the scope
/// has been applied since. One that is committed but not yet applied does no harm: the next
/// look-up applies it first.
class Cache {
  struct Entry;

 public:
  /// With a `budget` of zero it is off, and must not be asked.
  Cache(store::Store& store, size_t budget);

  [[nodiscard]] bool is_on() const { return budget_ > 0; }
  [[nodiscard]] size_t largest_index() const { return budget_ / 2; }
  [[nodiscard]] size_t bytes_used();

  class Ticket {
    friend Cache;
    std::shared_ptr<Entry> entry_;
    std::uint64_t generation_ = 0;
  };

  struct ReplyLookup {
    std::shared_ptr<const std::string> reply;  ///< Null on a miss.
    Ticket ticket;
  };
  /// `key` must hold everything that the bytes of the reply depend on, besides the store.
  ReplyLookup find_reply(const store::Scope& scope, const std::string& key);
  void fill_reply(const Ticket& ticket, const std::string& key, std::string_view reply);

  struct IndexLookup {
    /// A stale one is kept, to be brought up to date.
    std::shared_ptr<const PartitionIndex> index;
    bool is_fresh = false;
    Ticket ticket;
    IndexDemand* demand = nullptr;  ///< Valid while the ticket lives.
  };
  IndexLookup find_index(const store::Scope& scope);
  /// Null drops the index.
  void fill_index(const Ticket& ticket, std::shared_ptr<const PartitionIndex> index);

  struct UnindexedLookup {
    std::shared_ptr<const UnindexedTable> table;  ///< Null on a miss, and then so is the rest.
    Ticket ticket;
    IndexDemand* demand = nullptr;  ///< Valid while the ticket lives.
  };
  /// It does not look at the log. What is read with its help counts only if it `still_holds`
  /// afterwards.
  UnindexedLookup peek_at_unindexed(const store::Scope& scope);
  /// The version of the snapshot that was read saves a look at the log, if it has been seen before.
  bool still_holds(const UnindexedLookup& lookup, const std::optional<sql::Version>& read_at);
  void fill_unindexed(const Ticket& ticket, std::shared_ptr<const UnindexedTable> table);

 private:
  using Recency = std::list<std::shared_ptr<Entry>>;

  void catch_up();
  void apply_log();
  // These need `mutex_`.
  Ticket ticket_for(const std::string& scope_key);
  void invalidate(const store::Change& change);
  void resize(Entry& entry);
  void evict_down_to(size_t bytes);

  const store::Store& store_;
  const size_t budget_;

  /// Twice the checks of the log that have succeeded, plus one while another is under way.
  std::atomic<std::uint64_t> checks_ = 0;

  // For the one thread whose check is under way:
  std::unique_ptr<sql::Connection> log_;
  std::int64_t applied_change_id_ = 0;
  sql::Version applied_version_;

  std::mutex mutex_;
  std::unordered_map<std::string_view, Recency::iterator> entries_;
  Recency recency_;  ///< The most recently used first.
  size_t bytes_used_ = 0;
  /// By readers' sessions: a version up to which the log has been applied.
  std::unordered_map<std::int64_t, sql::Version> applied_for_readers_;
};

}  // namespace skep::cache
