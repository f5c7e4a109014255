#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/settings.h"
#include "store/store.h"
#include "warehouse/background.h"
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
  /// Last, because its tasks use the rest.
  std::unique_ptr<Background> background = std::make_unique<Background>();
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
  constexpr Clock::duration kShortPause = std::chrono::milliseconds(20);
  const auto start = Clock::now();
  // Pauses grow on with a long wait, since each attempt may cost requests to storage.
  for (Clock::duration pause = std::chrono::microseconds(50);;
       pause = std::min(pause * 2, std::max(kShortPause, (Clock::now() - start) / 20))) {
    try {
      return attempt();
    } catch (const Interference& interference) {
      if (Clock::now() - start > std::chrono::minutes(1)) {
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
