#include "catalog/moves.h"

#include <random>
#include <ranges>
#include <set>
#include <span>

#include "base/log.h"
#include "catalog/sharing.h"
#include "model/location.h"

namespace skep::catalog {
namespace {

using store::Move;

/// Far above every id, because a lease owns claims as objects do.
std::int64_t random_lease_number() {
  constexpr std::int64_t kLeast = std::int64_t{1} << 61U;
  std::random_device source;
  return std::uniform_int_distribution<std::int64_t>(kLeast, 2 * kLeast)(source);
}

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

void finish_decided(const Context& context, std::int64_t lease, std::span<const Move> moves) {
  for (const Move& move : moves) {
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
  release(context, lease);
}

/// If this throws, the intents stay, and recovery tries again.
void undo_tentative(const Context& context, std::int64_t lease, std::span<const Move> moves) {
  for (const Move& move : std::views::reverse(moves)) {
    context.warehouse.move(move.target, move.source);
  }
  sync_parents(moves);
  release(context, lease);
}

/// As a write, which waits for a commit that is still on its way from a broken connection.
std::vector<Move> stored_moves(const Context& context, std::int64_t lease) {
  return context.store.write(
      [&](Transaction& transaction) { return store::moves_under(transaction, lease); });
}

/// The leases that have intents and are free.
std::vector<std::int64_t> lapsed_leases(const Context& context) {
  std::vector<std::int64_t> numbers = context.store.read(store::leases_with_moves);
  std::erase_if(numbers, [&](std::int64_t number) {
    return !context.store.driver().try_lease(number) || stored_moves(context, number).empty();
  });
  return numbers;
}

}  // namespace

Moves::Moves(const Context& context) : context_(context), lease_number_(random_lease_number()) {}

std::string Moves::unique_suffix() const {
  return absl::StrCat(absl::Hex(lease_number_), "-", moves_.size());
}

void Moves::wait_for_others(const Snapshot& snapshot, const Directory& directory) const {
  wait_for_moves(snapshot, directory, lease_number_);
}

void Moves::reserve(Transaction& transaction, const Directory& directory) {
  wait_for_others(transaction, directory);
  if (!lease_) lease_ = context_.store.driver().try_lease(lease_number_);
  if (!lease_) throw Interference(directory.location);
  claim_directory(transaction, directory,
                  {.kind = store::ClaimKind::kMove, .owner_id = lease_number_});
}

void Moves::check_still_ours(const Snapshot& snapshot) {
  if (lease_->is_held() && !store::moves_under(snapshot, lease_number_).empty()) return;
  fail(ErrorKind::kUnreachable, "the store ", context_.store.driver().url(),
       " is unavailable: it was out of reach for too long while files were moved");
}

void Moves::add_decided(Transaction& transaction, const Directory& source,
                        const std::string& target, const std::string& prune_below) {
  reserve(transaction, source);
  if (!target.empty()) reserve(transaction, {target, {target}});
  moves_.push_back({true, source.location, target, prune_below});
  store::insert_move(transaction, lease_number_, moves_.back());
}

void Moves::add_tentative(Transaction& transaction, const Directory& source,
                          const Directory& target, const std::string& prune_below) {
  reserve(transaction, source);
  reserve(transaction, target);
  moves_.push_back({false, source.location, target.location, prune_below});
  store::insert_move(transaction, lease_number_, moves_.back());
}

void Moves::add_tentative_emptying(Transaction& transaction, const Directory& source,
                                   const std::string& target) {
  add_tentative(transaction, source, {target, {target}});
  moves_.back().keeps_source = true;
}

void Moves::finish() {
  if (empty()) return;
  try {
    finish_decided(context_, lease_number_, moves_);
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
        check_still_ours(transaction);
        store::finish_moves(transaction, lease_number_);
      }
      result(transaction);
      may_be_committed = true;
    });
  } catch (...) {
    // A commit that reported failure may have happened all the same; only the store can tell.
    if (!empty() && (!may_be_committed || !stored_moves(context_, lease_number_).empty())) {
      undo_tentative(context_, lease_number_, std::span(moves_).first(begun));
    }
    throw;
  }
  prune(moves_);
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
    const auto lease = context.store.driver().try_lease(number);
    if (!lease) continue;
    const std::vector<Move> moves = stored_moves(context, number);
    if (moves.empty()) continue;  // Its owner finished just now.
    try {
      const bool is_decided = moves.front().is_decided;
      (is_decided ? finish_decided : undo_tentative)(context, number, moves);
      log::info(absl::StrCat(is_decided ? "finished" : "undid", " an interrupted move of ",
                             moves.front().source));
    } catch (const Error& error) {
      log::error(absl::StrCat("an interrupted move is not settled yet: ", error.what()));
    }
  }
}

}  // namespace skep::catalog
