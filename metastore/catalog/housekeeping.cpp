#include "catalog/housekeeping.h"

#include <mutex>

#include "base/clock.h"
#include "base/log.h"
#include "base/repeat.h"
#include "catalog/moves.h"
#include "store/descriptors.h"
#include "store/statistics.h"
#include "store/tables.h"

namespace skep::catalog {
namespace {

using namespace std::chrono_literals;

// Far longer than any client goes on retrying a call.
constexpr std::chrono::milliseconds kCommitMemory = 24h;

constexpr std::chrono::seconds kRuntimeStatisticsMemory = 72h;

/// The pause lets the writes of other processes in between the rounds.
void in_rounds(const std::stop_token& stop, const std::function<bool()>& has_more) {
  while (!stop.stop_requested() && has_more()) std::this_thread::sleep_for(5ms);
}

void prune_change_log(store::Store& store) {
  if (store.read([](const Snapshot& snapshot) { return store::has_old_changes(snapshot.sql); })) {
    store.write([](Transaction& transaction) { store::prune_changes(transaction.sql); });
  }
}

}  // namespace

Housekeeping::Housekeeping(const Catalog& catalog) {
  recover_moves(catalog.context);
  every(1s, [&](const std::stop_token& /*stop*/) { recover_moves(catalog.context); });
  every(1s, [&](const std::stop_token& /*stop*/) {
    catalog.context.store.look_at_schema();
    catalog.locks.expire();
    prune_change_log(catalog.context.store);
  });
  every(1s, [&](const std::stop_token& stop) {
    in_rounds(stop, [&] { return catalog.trash.expire(); });
  });
  every(1s, [&](const std::stop_token& stop) {
    in_rounds(stop, [&] { return catalog.txns.expire(); });
    in_rounds(stop, [&] { return catalog.events.expire(); });
  });
  every(1h, [&](const std::stop_token& /*stop*/) { compact(catalog.context); });
}

void Housekeeping::every(std::chrono::seconds interval,
                         std::function<void(const std::stop_token&)> chore) {
  threads_.push_back(repeat_every(interval, [chore = std::move(chore), has_failed = false](
                                                const std::stop_token& stop) mutable {
    try {
      chore(stop);
      has_failed = false;
    } catch (const std::exception& error) {
      // Once for each outage, not each second of it.
      if (!std::exchange(has_failed, true))
        log::error(absl::StrCat("housekeeping failed, and will try again: ", error.what()));
    }
  }));
}

void compact(const Context& context) {
  context.store.write([](Transaction& transaction) {
    store::forget_commits_before(transaction, now_millis() - kCommitMemory.count());
    store::forget_runtime_statistics_before(transaction,
                                            now_seconds() - kRuntimeStatisticsMemory.count());
  });
  for (const std::int64_t table_id : context.store.read(store::tables_with_many_descriptors)) {
    // The scan is repeated under the write lock only where it will find something.
    const auto unused = [&](const Snapshot& snapshot) {
      return store::unused_descriptors(snapshot, table_id);
    };
    if (context.store.read(unused).empty()) continue;
    context.store.write(
        [&](Transaction& transaction) { store::retire_unused_descriptors(transaction, table_id); });
  }
}

}  // namespace skep::catalog
