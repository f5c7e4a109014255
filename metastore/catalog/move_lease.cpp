#include "catalog/move_lease.h"

#include <random>

namespace skep::catalog {
namespace {

using Clock = std::chrono::steady_clock;

/// Far above every id, because a lease owns claims as objects do.
std::int64_t random_number() {
  constexpr std::int64_t kLeast = std::int64_t{1} << 61U;
  std::random_device source;
  return std::uniform_int_distribution<std::int64_t>(kLeast, 2 * kLeast)(source);
}

}  // namespace

MoveLease::MoveLease(const Context& context) : MoveLease(context, random_number()) {}

bool MoveLease::take() {
  if (lease_) return true;
  confirmed_at_ = Clock::now();
  lease_ = context_.store.driver().try_lease(number_);
  return lease_ != nullptr;
}

std::vector<store::Move> MoveLease::stored_moves() const {
  return context_.store.write(
      [&](Transaction& transaction) { return store::moves_under(transaction, number_); });
}

void MoveLease::confirm(const Transaction& transaction) {
  // Foreseen, so that `finish_moves` need not ask again.
  const store::MoveCounts counts =
      transaction.sql.at_once([&] { return store::count_moves(transaction, number_); });
  // Whoever takes the lease from here on cannot read its intents before this write has ended.
  transaction.wait_for_lock();
  const auto now = Clock::now();
  if (!lease_->is_held() || counts.under_lease == 0) {
    confirmed_at_ = {};
    fail(ErrorKind::kUnreachable, "the store ", context_.store.driver().url(),
         " is unavailable: it was out of reach for too long while files were moved");
  }
  confirmed_at_ = now;
}

void MoveLease::confirm() {
  const auto grace = context_.store.driver().lease_grace();
  if (grace.count() == 0 || Clock::now() - confirmed_at_ < grace / 2) return;
  context_.store.write([&](Transaction& transaction) { confirm(transaction); });
}

}  // namespace skep::catalog
