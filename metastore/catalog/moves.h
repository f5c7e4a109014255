#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "catalog/context.h"
#include "catalog/move_lease.h"
#include "store/moves.h"

namespace skep::catalog {

/// The directory moves of one attempt at an operation, made safe against a crash in three steps:
/// commit an intent that reserves the paths, move, commit the result.
///
/// The intents are under a lease that lasts as long as this object. `recover_moves` settles those
/// whose lease it can take, so it never touches the work of a live process, however slow, unless
/// that has lost its database server for some seconds. `commit` then fails.
class Moves {
 public:
  explicit Moves(const Context& context) : context_(context), lease_(context) {}

  [[nodiscard]] bool empty() const { return moves_.empty(); }

  /// A name that no other move has, for a directory in the trash.
  [[nodiscard]] std::string unique_suffix() const;

  /// Throws `Interference` if another operation is moving `directory`.
  void wait_for_others(const Snapshot& snapshot, const Directory& directory) const;

  /// Step one, for a move that the catalog already counts as done. Follow with `finish`.
  /// An empty `target` removes the source.
  void add_decided(Transaction& transaction, const Directory& source, const std::string& target,
                   const std::string& prune_below = "");

  /// Step one, for a move that counts only if `commit` succeeds. The target must not exist.
  void add_tentative(Transaction& transaction, const Directory& source, const Directory& target,
                     const std::string& prune_below = "");

  /// The same for the contents of `source`, which itself stays.
  void add_tentative_emptying(Transaction& transaction, const Directory& source,
                              const std::string& target);

  /// Carries out decided moves. One that fails is logged, and its files stay where they are.
  void finish();

  /// Carries out tentative moves, then `after_moving`, then commits `result`. If any of that
  /// throws, the directories are put back.
  void commit(const std::function<void(Transaction&)>& result,
              const std::function<void()>& after_moving = {});

 private:
  void reserve(Transaction& transaction, const Directory& directory);
  /// After a failed `commit`, of which `begun` moves may have happened.
  void put_back(size_t begun, const std::function<void(Transaction&)>& result,
                bool may_be_committed);

  const Context& context_;
  MoveLease lease_;  ///< Taken with the first intent.
  std::vector<store::Move> moves_;
};

/// Throws if a rename would break a symbolic link, or if its target exists. That may be because of
/// another operation, which is waited for; and `recheck` may throw the more telling error.
void check_can_move(const Context& context, const TableName& table, const Directory& source,
                    const Directory& target, const std::function<void(const Snapshot&)>& recheck);

/// Finishes the decided moves of processes that died, and undoes their tentative ones.
void recover_moves(const Context& context);

}  // namespace skep::catalog
