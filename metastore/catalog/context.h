#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/settings.h"
#include "store/store.h"
#include "warehouse/warehouse.h"

namespace skep::catalog {

using store::Snapshot;
using store::Transaction;

/// What the subjects of the catalog work with.
struct Context {
  const Settings& settings;
  store::Store& store;
  const Warehouse& warehouse;
  /// Places that no move or removal may take along, each with the words that name it.
  std::vector<std::pair<std::string, Directory>> reserved_places;
};

/// Another operation got in the way, and starting again should get past it.
///
/// A write transaction may not touch storage, so an operation on directories reads the store, then
/// looks at storage, then writes. The write throws this if what was read no longer holds.
class Interference : public std::runtime_error {
 public:
  explicit Interference(const std::string& subject) : std::runtime_error(subject) {}
};

/// Runs `attempt` until it ends without an `Interference`.
template <class Attempt>
auto retry(const Attempt& attempt) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kLongestPause(20'000);
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  for (std::chrono::microseconds pause(50);; pause = std::min(pause * 2, kLongestPause)) {
    try {
      return attempt();
    } catch (const Interference& interference) {
      if (Clock::now() > deadline) {
        fail(ErrorKind::kFailed, interference.what(), " is in use by another operation; try again");
      }
    }
    store::WriteCondition::renew();
    std::this_thread::sleep_for(pause);
  }
}

/// How a drop treats files. Without `delete_data` they stay; with `purge` they skip the trash.
struct DropOptions {
  bool delete_data = false;
  bool purge = false;
};

}  // namespace skep::catalog
