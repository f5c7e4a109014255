#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "catalog/context.h"
#include "catalog/move_lease.h"
#include "store/moves.h"
#include "warehouse/acting_user.h"

namespace skep::catalog {

/// The directory moves of one attempt at an operation, made safe against a crash in three steps:
/// commit an intent that reserves the paths, move, commit the result.
///
/// The intents are under a lease that lasts as long as this object. `recover_moves` settles those
/// whose lease it can take, so it never touches the work of a live process, however slow, unless
/// that has lost its database server for some seconds. `commit` then fails.
///
/// On an object store a tentative move only copies, so the old place is whole until the commit.
/// That commit records a *clearing*: the opposite move, tentative and never committed, whose
/// undoing deletes from the old place what the new one has.
class Moves {
 public:
  explicit Moves(const Context& context) : context_(context), lease_(context) {}

  [[nodiscard]] bool empty() const { return moves_.empty(); }

  /// A name that no other move has, for a directory in the trash.
  [[nodiscard]] std::string unique_suffix() const;

  /// Throws `Interference` if another operation is moving `directory`. This and all of step one
  /// must be done in one transaction.
  void wait_for_others(const Transaction& transaction, const Directory& directory) const;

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

  /// Carries out decided moves, as the last thing done with this object. One that is refused is
  /// logged, and its files stay where they are. Copies that take long go on in the background.
  void finish();

  /// Carries out tentative moves, then `after_moving`, then commits `result`. If any of that
  /// throws, the directories are put back.
  void commit(const std::function<void(Transaction&)>& result,
              const std::function<void()>& after_moving = {});

 private:
  void reserve(Transaction& transaction, const Directory& directory);
  void claim(Transaction& transaction, const Directory& directory);
  void reserve_again(Transaction& transaction, const store::Move& move);
  std::vector<store::Move> reserve_clearings(Transaction& transaction);
  void clear(std::span<const store::Move> clearings);
  /// After a failed `commit`, of which the moves in `begun` may have happened.
  void put_back(std::span<const store::Move> begun, const std::function<void(Transaction&)>& result,
                bool may_be_committed);

  const Context& context_;
  MoveLease lease_;  ///< Taken with the first intent.
  std::vector<store::Move> moves_;
  std::string user_{ActingUser::current()};  ///< Stored, so that recovery acts as the same.
};

/// Throws if a rename would leave its file system or break a symbolic link, or if its target
/// exists. That may be because of another operation, which is waited for; and `recheck` may throw
/// the more telling error.
void check_can_move(const Context& context, const TableName& table, const Directory& source,
                    const Directory& target, const std::function<void(const Snapshot&)>& recheck);

/// Finishes the decided moves of processes that died, and undoes their tentative ones. On remote
/// storage that goes on in the background, and is waited for only so long.
void recover_moves(const Context& context);

}  // namespace skep::catalog
