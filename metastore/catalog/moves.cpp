#include "catalog/moves.h"

#include <ranges>
#include <set>
#include <span>

#include "base/log.h"
#include "catalog/sharing.h"
#include "model/location.h"

namespace skep::catalog {
namespace {

using store::Move;

void sync_parents(std::span<const Move> moves) {
  std::set<std::string_view> parents;
  for (const Move& move : moves) {
    for (const std::string* location : {&move.source, &move.target}) {
      if (const auto parent = parent_location(*location)) parents.insert(*parent);
      if (move.keeps_source) parents.insert(*location);
    }
  }
  for (const std::string_view parent : parents) Warehouse::sync(std::string(parent));
}

void prune(std::span<const Move> moves) {
  for (const Move& move : moves) Warehouse::remove_empty_parents(move.source, move.prune_below);
}

void release(const Context& context, std::int64_t lease) {
  context.store.write([&](Transaction& transaction) { store::finish_moves(transaction, lease); });
}

void finish_decided(const Context& context, MoveLease& lease, std::span<const Move> moves) {
  for (const Move& move : moves) {
    lease.confirm();
    try {
      if (move.target.empty()) {
        context.warehouse.remove(move.source);
      } else {
        context.warehouse.move(move.source, move.target);
      }
    } catch (const Error& error) {
      log::warning(absl::StrCat(error.what(), "; the files stay where they are"));
    }
  }
  sync_parents(moves);
  prune(moves);
  release(context, lease.number());
}

/// If this throws, the intents stay, and recovery tries again.
void undo_tentative(const Context& context, MoveLease& lease, std::span<const Move> moves) {
  for (const Move& move : std::views::reverse(moves)) {
    lease.confirm();
    context.warehouse.move(move.target, move.source);
  }
  sync_parents(moves);
  release(context, lease.number());
}

/// The leases that have intents and are free.
std::vector<std::int64_t> lapsed_leases(const Context& context) {
  std::vector<std::int64_t> numbers = context.store.read(store::leases_with_moves);
  std::erase_if(numbers, [&](std::int64_t number) {
    MoveLease lease(context, number);
    return !lease.take() || lease.stored_moves().empty();
  });
  return numbers;
}

}  // namespace

std::string Moves::unique_suffix() const {
  return absl::StrCat(absl::Hex(lease_.number()), "-", moves_.size());
}

void Moves::wait_for_others(const Snapshot& snapshot, const Directory& directory) const {
  wait_for_moves(snapshot, directory, lease_.number());
}

void Moves::reserve(Transaction& transaction, const Directory& directory) {
  wait_for_others(transaction, directory);
  if (!lease_.take()) throw Interference(directory.location);
  claim_directory(transaction, directory,
                  {.kind = store::ClaimKind::kMove, .owner_id = lease_.number()});
}

void Moves::add_decided(Transaction& transaction, const Directory& source,
                        const std::string& target, const std::string& prune_below) {
  reserve(transaction, source);
  if (!target.empty()) reserve(transaction, {target, {target}});
  moves_.push_back({true, source.location, target, prune_below});
  store::insert_move(transaction, lease_.number(), moves_.back());
}

void Moves::add_tentative(Transaction& transaction, const Directory& source,
                          const Directory& target, const std::string& prune_below) {
  reserve(transaction, source);
  reserve(transaction, target);
  moves_.push_back({false, source.location, target.location, prune_below});
  store::insert_move(transaction, lease_.number(), moves_.back());
}

void Moves::add_tentative_emptying(Transaction& transaction, const Directory& source,
                                   const std::string& target) {
  add_tentative(transaction, source, {target, {target}});
  moves_.back().keeps_source = true;
}

void Moves::finish() {
  if (empty()) return;
  try {
    finish_decided(context_, lease_, moves_);
  } catch (const Error& error) {
    // The operation is committed, so its caller must hear of success. Recovery clears the intents.
    log::warning(error.what());
  }
}

void Moves::commit(const std::function<void(Transaction&)>& result,
                   const std::function<void()>& after_moving) {
  size_t begun = 0;
  bool may_be_committed = false;
  try {
    for (const Move& move : moves_) {
      if (context_.warehouse.exists(move.target)) {
        fail(ErrorKind::kInvalidOperation, "The directory ", move.target, " already exists");
      }
      lease_.confirm();
      ++begun;
      if (move.keeps_source) {
        context_.warehouse.move_contents(move.source, move.target);
      } else {
        context_.warehouse.move(move.source, move.target);
      }
    }
    sync_parents(moves_);
    if (after_moving) after_moving();
    context_.store.write([&](Transaction& transaction) {
      if (!empty()) {
        lease_.confirm(transaction);
        store::finish_moves(transaction, lease_.number());
      }
      result(transaction);
      may_be_committed = true;
    });
  } catch (...) {
    if (!empty()) put_back(begun, result, may_be_committed);
    throw;
  }
  prune(moves_);
}

void Moves::put_back(size_t begun, const std::function<void(Transaction&)>& result,
                     bool may_be_committed) {
  // A commit that reported failure may have happened all the same; only the store can tell.
  if (lease_.stored_moves().empty()) {
    if (may_be_committed || begun == 0) return;
    // Another process has settled the intents, perhaps before a move of ours took effect. The files
    // belong at the source only if nobody has made the same change since, so that it could be made.
    struct CouldBeMade {};
    try {
      context_.store.write([&](Transaction& transaction) {
        result(transaction);
        throw CouldBeMade();
      });
    } catch (const CouldBeMade&) {
      context_.store.write([&](Transaction& transaction) {
        for (const Move& move : moves_) {
          reserve(transaction, {move.source, {move.source}});
          reserve(transaction, {move.target, {move.target}});
          store::insert_move(transaction, lease_.number(), move);
        }
      });
    }
  }
  undo_tentative(context_, lease_, std::span(moves_).first(begun));
}

void check_can_move(const Context& context, const TableName& table, const Directory& source,
                    const Directory& target, const std::function<void(const Snapshot&)>& recheck) {
  if (Warehouse::is_relative_link(source.location) &&
      parent_location(source.location) != parent_location(target.location)) {
    fail(ErrorKind::kInvalidOperation, source.location,
         " is a relative symbolic link, which moving it would break");
  }
  if (!context.warehouse.exists(target.location)) return;
  context.store.read([&](const Snapshot& snapshot) {
    wait_for_moves(snapshot, target);
    recheck(snapshot);
  });
  if (!context.warehouse.exists(target.location)) return;
  fail(ErrorKind::kInvalidOperation, "New location for this table ", table.text(),
       " already exists : ", target.location);
}

void recover_moves(const Context& context) {
  const std::vector<std::int64_t> numbers = lapsed_leases(context);
  if (!numbers.empty()) std::this_thread::sleep_for(context.store.driver().lease_grace());
  for (const std::int64_t number : numbers) {
    MoveLease lease(context, number);
    if (!lease.take()) continue;
    const std::vector<Move> moves = lease.stored_moves();
    if (moves.empty()) continue;  // Its owner finished just now.
    try {
      const bool is_decided = moves.front().is_decided;
      (is_decided ? finish_decided : undo_tentative)(context, lease, moves);
      log::info(absl::StrCat(is_decided ? "finished" : "undid", " an interrupted move of ",
                             moves.front().source));
    } catch (const Error& error) {
      log::error(absl::StrCat("an interrupted move is not settled yet: ", error.what()));
    }
  }
}

}  // namespace skep::catalog
