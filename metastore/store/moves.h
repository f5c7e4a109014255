#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/transaction.h"

// The intents that make directory moves safe against a crash.
namespace skep::store {

struct Move {
  /// Whether the catalog already counts it as done. If not, a crash undoes it.
  bool is_decided = false;
  std::string source;
  std::string target;         ///< Empty to remove the source.
  std::string prune_below;    ///< If not empty, emptied parents of the source below it go too.
  bool keeps_source = false;  ///< Only its contents move. Not stored: undoing it is the same.
};

void insert_move(Transaction& transaction, std::int64_t lease, const Move& move);

/// In the order in which they were inserted.
std::vector<Move> moves_under(const Snapshot& snapshot, std::int64_t lease);
std::vector<std::int64_t> leases_with_moves(const Snapshot& snapshot);

struct MoveCounts {
  std::int64_t all = 0;
  std::int64_t under_lease = 0;
};
MoveCounts count_moves(const Snapshot& snapshot, std::int64_t lease);

/// Deletes the moves under a lease, and their claims.
void finish_moves(Transaction& transaction, std::int64_t lease);

}  // namespace skep::store
