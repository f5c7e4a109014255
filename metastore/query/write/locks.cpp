#include "query/write/locks.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <chrono>
#include <tuple>

#include "base/error.h"
#include "query/write/process.h"

namespace skep::query {
namespace {

using namespace std::chrono_literals;

/// The metastore would keep the lock of a killed writer for minutes.
bool release_dead_ones(Client& client, const Target& target) {
  bool found = false;
  for (const hms::ShowLocksResponseElement& lock : client.locks({target.database, target.table})) {
    std::string_view process = lock.agentInfo;
    if (!absl::ConsumePrefix(&process, "Skep client, process ") ||
        !has_ended(lock.hostname, process))
      continue;
    client.unlock(lock.lockid);
    found = true;
  }
  return found;
}

Lock wait_for(Context& context, const Target& target) {
  Client& client = context.catalog.client();
  const auto deadline = std::chrono::steady_clock::now() + 1h;
  // In short waits, so that it can be cancelled.
  for (std::chrono::milliseconds wait = 0ms;; wait = 1s) {
    try {
      return client.lock(target, {.wait = wait});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kLockBusy) throw;
    }
    context.environment.execution.check_cancelled();
    const std::string name = absl::StrCat(target.database, ".", target.table);
    if (std::chrono::steady_clock::now() > deadline)
      fail(ErrorKind::kLockBusy, name, " has been locked for an hour; see `skep locks`");
    if (!release_dead_ones(client, target) && wait == 0ms)
      context.notify("Waiting for another's lock on " + name);
  }
}

}  // namespace

WriteLocks::WriteLocks(Context& context, std::vector<Target> targets) {
  // One lock for each table, and all writers in one order, so that none waits in a circle.
  const auto table_of = [](const Target& target) {
    return std::tie(target.database, target.table);
  };
  std::ranges::sort(targets, {}, table_of);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (i + 1 < targets.size() && table_of(targets[i]) == table_of(targets[i + 1])) {
      targets[i + 1].partition.clear();
    } else {
      locks_.push_back(wait_for(context, targets[i]));
    }
  }
}

void WriteLocks::confirm() const {
  for (const Lock& lock : locks_) {
    if (!lock.held()) fail(ErrorKind::kNoSuchLock, "The lock on the table was lost");
    lock.confirm();
  }
}

}  // namespace skep::query
