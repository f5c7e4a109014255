#pragma once

#include <chrono>

#include "catalog/context.h"
#include "store/moves.h"

namespace skep::catalog {

/// The right to carry out one set of intents. On a database server it can be lost, by a process
/// that is frozen or cut off for long enough to be taken for dead.
class MoveLease {
 public:
  /// Not yet taken. The first has a number of its own.
  explicit MoveLease(const Context& context);
  MoveLease(const Context& context, std::int64_t number) : context_(context), number_(number) {}

  [[nodiscard]] std::int64_t number() const { return number_; }

  /// False if someone else has it.
  bool take();

  /// As a write, which waits for a commit that is still on its way from a broken connection.
  [[nodiscard]] std::vector<store::Move> stored_moves() const;

  /// Throws unless it is held, and nobody has settled its intents.
  void confirm(const Transaction& transaction);
  /// The same, before each change to storage. It asks only if there has been time to lose it.
  void confirm();

 private:
  const Context& context_;
  std::int64_t number_;
  std::unique_ptr<sql::Lease> lease_;
  std::chrono::steady_clock::time_point confirmed_at_;
};

}  // namespace skep::catalog
