#pragma once

#include <skep/hms/locks_types.h>

#include <vector>

#include "catalog/caller.h"
#include "catalog/context.h"

namespace skep::catalog {

/// Advisory locks, granted in the order in which they were asked for. The objects need not exist.
/// A lock that hears neither a heartbeat nor a check within the time-out is released. One
/// that belongs to a transaction lasts as long as that, and waits for no other lock of it.
class Locks {
 public:
  explicit Locks(const Context& context) : context_(context) {}

  [[nodiscard]] hms::LockResponse lock(const Caller& caller, const hms::LockRequest& request) const;

  /// Grants a waiting lock if its turn has come. It counts as a heartbeat.
  [[nodiscard]] hms::LockResponse check(const Caller& caller, std::int64_t id) const;

  /// An unknown id is not an error: the first of two attempts may have succeeded.
  void unlock(const Caller& caller, std::int64_t id) const;

  [[nodiscard]] std::vector<hms::ShowLocksResponseElement> show(
      const Caller& caller, const hms::ShowLocksRequest& request) const;
  /// The start of what a Hive 4 client is shown of all locks.
  [[nodiscard]] std::vector<hms::ShowLocksResponseElement> show_first(std::int64_t count) const;

  /// Deletes the locks that have timed out.
  void expire() const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
