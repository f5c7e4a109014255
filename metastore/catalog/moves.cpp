#include "catalog/moves.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>
#include <span>

#include "base/log.h"
#include "catalog/sharing.h"
#include "model/location.h"
#include "warehouse/in_parallel.h"

namespace skep::catalog {
namespace {

using store::Move;

bool is_remote(const Move& move) { return Warehouse::is_remote(move.source); }
bool is_a_copy(const Move& move) { return Warehouse::moves_by_copying(move.source); }

/// Ends a move whose lease is lost, or whose process is stopping.
Checkpoint checkpoint_of(MoveLease& lease, const std::stop_token& stop = {}) {
  return [&lease, stop, mutex = std::make_shared<std::mutex>()] {
    if (stop.stop_requested()) fail(ErrorKind::kUnreachable, "the process is stopping");
    const std::scoped_lock lock(*mutex);
    lease.confirm();
  };
}

/// In order, unless all are on object stores. There none has to wait for another's directory.
void for_each_move(std::span<const Move> moves, const std::function<void(size_t)>& work) {
  in_parallel(moves.size(), std::ranges::all_of(moves, is_a_copy) ? kRemoteDirectoriesAtOnce : 1,
              work);
}

/// Storage that refuses a step would do so again, and must not keep the paths reserved for ever.
/// If it is away instead, this throws.
void unless_refused(const Context& context, const Move& move, const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kUnreachable || !context.warehouse.answers(move.source)) throw;
    log::warning(absl::StrCat(error.what(), "; the files stay where they are"));
  }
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

void prune(const Context& context, std::span<const Move> moves) {
  try {
    for (const Move& move : moves)
      context.warehouse.remove_empty_parents(move.source, move.prune_below);
  } catch (const Error& error) {
    log::warning(error.what());
  }
}

void release(const Context& context, std::int64_t lease) {
  context.store.write([&](Transaction& transaction) { store::finish_moves(transaction, lease); });
}

/// If this or the next throws, the intents stay, and recovery tries again.
void finish_decided(const Context& context, MoveLease& lease, std::span<const Move> moves,
                    const std::stop_token& stop = {}) {
  const Checkpoint checkpoint = checkpoint_of(lease, stop);
  for_each_move(moves, [&](size_t i) {
    const Move& move = moves[i];
    checkpoint();
    unless_refused(context, move, [&] {
      move.target.empty() ? context.warehouse.remove(move.source)
                          : context.warehouse.move(move.source, move.target, checkpoint);
    });
  });
  sync_parents(moves);
  prune(context, moves);
  release(context, lease.number());
}

void undo_tentative(const Context& context, MoveLease& lease, std::span<const Move> moves,
                    const std::stop_token& stop = {}) {
  const Checkpoint checkpoint = checkpoint_of(lease, stop);
  for_each_move(moves, [&](size_t i) {
    const Move& move = moves[moves.size() - 1 - i];
    checkpoint();
    const auto undo = [&] { context.warehouse.undo_move(move.source, move.target, checkpoint); };
    // A copy that cannot be removed takes nothing from the original.
    is_a_copy(move) ? unless_refused(context, move, undo) : undo();
  });
  sync_parents(moves);
  release(context, lease.number());
}

/// Once for each lease, not for each second that its storage is away.
void report_unsettled(std::int64_t lease, const std::exception& error) {
  static std::mutex mutex;
  static std::set<std::int64_t> reported;
  const std::scoped_lock lock(mutex);
  if (reported.insert(lease).second)
    log::warning(
        absl::StrCat("a move is not settled yet, and will be tried again: ", error.what()));
}

/// The work that is left under a lease. It throws nothing.
struct Settlement {
  void operator()(const std::stop_token& stop) {
    const ActingUser acting(user);
    try {
      const bool is_decided = moves.front().is_decided;
      (is_decided ? finish_decided : undo_tentative)(context, lease, moves, stop);
      if (!was_interrupted) return;
      log::info(absl::StrCat(is_decided ? "finished" : "undid", " an interrupted move of ",
                             moves.front().source));
    } catch (const std::exception& error) {
      report_unsettled(lease.number(), error);
    }
  }

  const Context& context;
  MoveLease lease;
  std::vector<Move> moves;
  std::string user;
  bool was_interrupted = false;
};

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

void Moves::wait_for_others(const Transaction& transaction, const Directory& directory) const {
  const bool is_alone = transaction.counters().open_moves == std::ssize(moves_);
  if (!is_alone) wait_for_moves(transaction, directory, lease_.number());
}

void Moves::reserve(Transaction& transaction, const Directory& directory) {
  wait_for_others(transaction, directory);
  claim(transaction, directory);
}

void Moves::claim(Transaction& transaction, const Directory& directory) {
  if (!lease_.take()) throw Interference(directory.location);
  claim_directory(
      transaction, directory,
      {.kind = store::ClaimKind::kMove, .owner_id = lease_.number(), .location = user_});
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
  // A removal is waited for: it could not tell the files of the next table there from the old ones.
  const bool may_take_long = std::ranges::any_of(moves_, is_a_copy) &&
                             std::ranges::none_of(moves_, &std::string::empty, &Move::target);
  Settlement settlement{context_, std::move(lease_), std::move(moves_), user_};
  if (!may_take_long) {
    settlement({});
    return;
  }
  context_.background->start(Background::Task(std::move(settlement)))
      .wait_for(context_.settings.move_wait);
}

void Moves::commit(const std::function<void(Transaction&)>& result,
                   const std::function<void()>& after_moving) {
  const Checkpoint checkpoint = checkpoint_of(lease_);
  std::vector<char> is_begun(moves_.size());
  std::vector<Move> clearings;
  bool may_be_committed = false;
  try {
    for_each_move(moves_, [&](size_t i) {
      const Move& move = moves_[i];
      if (context_.warehouse.exists(move.target)) {
        fail(ErrorKind::kInvalidOperation, "The directory ", move.target, " already exists");
      }
      checkpoint();
      is_begun[i] = 1;
      context_.warehouse.try_move(move.source, move.target, move.keeps_source, checkpoint);
    });
    sync_parents(moves_);
    if (after_moving) after_moving();
    context_.store.write([&](Transaction& transaction) {
      if (!empty()) {
        lease_.confirm(transaction);
        store::finish_moves(transaction, lease_.number());
      }
      result(transaction);
      clearings = reserve_clearings(transaction);
      may_be_committed = true;
    });
  } catch (...) {
    std::vector<Move> begun;
    for (size_t i = 0; i < moves_.size(); ++i) {
      if (is_begun[i] != 0) begun.push_back(moves_[i]);
    }
    if (!empty()) put_back(begun, result, may_be_committed);
    throw;
  }
  if (!clearings.empty()) clear(clearings);
  prune(context_, moves_);
}

void Moves::reserve_again(Transaction& transaction, const Move& move) {
  for (const std::string* location : {&move.source, &move.target}) {
    const std::string canonical = canonical_location(*location);
    const Directory directory{*location, {canonical, context_.warehouse.usual_name(canonical)}};
    wait_for_moves(transaction, directory, lease_.number());
    claim(transaction, directory);
  }
  store::insert_move(transaction, lease_.number(), move);
}

std::vector<Move> Moves::reserve_clearings(Transaction& transaction) {
  std::vector<Move> clearings;
  for (const Move& move : std::views::filter(moves_, is_a_copy)) {
    clearings.push_back({.source = move.target, .target = move.source});
    reserve_again(transaction, clearings.back());
  }
  return clearings;
}

void Moves::clear(std::span<const Move> clearings) {
  const auto is_emptying = [](const Move& move) { return move.keeps_source && is_a_copy(move); };
  try {
    undo_tentative(context_, lease_, clearings);
  } catch (const Error& error) {
    report_unsettled(lease_.number(), error);
    if (std::ranges::none_of(moves_, is_emptying)) return;  // Nothing refers to the old place.
    fail(ErrorKind::kFailed, "The files are in the trash, and will leave the table once its ",
         "storage is back: ", error.what());
  }
  for_each_move(moves_, [&](size_t i) {
    const Move& move = moves_[i];
    if (!is_emptying(move)) return;
    if (context_.warehouse.may_hold_data(move.source)) {
      fail(ErrorKind::kFailed, "The files of ", move.source, " are copied to the trash, but some ",
           "could not be deleted or were written meanwhile");
    }
    context_.warehouse.create_directory(move.source);
  });
}

void Moves::put_back(std::span<const Move> begun, const std::function<void(Transaction&)>& result,
                     bool may_be_committed) {
  // A commit that reported failure may have happened all the same; only the store can tell.
  const std::vector<Move> stored = lease_.stored_moves();
  if (!stored.empty() && stored.front().source != moves_.front().source) return;  // Its clearings.
  if (stored.empty()) {
    if (may_be_committed || begun.empty()) return;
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
        for (const Move& move : moves_) reserve_again(transaction, move);
      });
    }
  }
  try {
    undo_tentative(context_, lease_, begun);
  } catch (const Error& error) {
    report_unsettled(lease_.number(), error);  // The caller must hear of the first failure.
  }
}

void check_can_move(const Context& context, const TableName& table, const Directory& source,
                    const Directory& target, const std::function<void(const Snapshot&)>& recheck) {
  if (!context.warehouse.is_one_volume(source.location, target.location)) {
    fail(ErrorKind::kInvalidOperation, "table new location ", target.location,
         " is on a different file system than the old location ", source.location,
         ". This operation is not supported");
  }
  const std::string from = context.warehouse.usual_name(source.location);
  if (const std::string to = context.warehouse.usual_name(target.location);
      to != from && is_within(from, to)) {
    fail(ErrorKind::kInvalidOperation, source.location, " cannot be moved into itself");
  }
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
  std::vector<std::shared_future<void>> remote;
  for (const std::int64_t number : numbers) {
    MoveLease lease(context, number);
    if (!lease.take()) continue;
    std::vector<Move> moves = lease.stored_moves();
    const std::vector<store::Claim> claims = context.store.read(
        [&](const Snapshot& snapshot) { return store::claims_of(snapshot, 0, number); });
    if (moves.empty()) continue;  // Its owner finished just now.
    const bool may_take_long = std::ranges::any_of(moves, is_remote);
    Settlement settlement{context, std::move(lease), std::move(moves),
                          claims.empty() ? "" : claims.front().location, /*was_interrupted=*/true};
    if (may_take_long) {
      remote.push_back(context.background->start(Background::Task(std::move(settlement))));
    } else {
      settlement({});
    }
  }
  const auto deadline = std::chrono::steady_clock::now() + context.settings.move_wait;
  for (const std::shared_future<void>& settled : remote) settled.wait_until(deadline);
}

}  // namespace skep::catalog
