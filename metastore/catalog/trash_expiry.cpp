#include "base/clock.h"
#include "catalog/moves.h"
#include "catalog/trash.h"
#include "store/databases.h"
#include "store/partitions.h"

namespace skep::catalog {
namespace {

// One round holds up other writes for a few milliseconds, however large the dropped table.
constexpr std::int64_t kEntriesPerRound = 100;
constexpr std::int64_t kPartitionsPerRound = 2000;

/// Returns false if the round's allowance ran out first.
bool erase_object(Transaction& transaction, const store::TrashEntry& entry,
                  std::int64_t& allowance) {
  if (entry.kind == store::trash_kind::kDatabase)
    store::erase_database(transaction, entry.database_id);
  if (entry.kind == store::trash_kind::kPartition)
    store::erase_partitions(transaction, entry.id, entry.table_id, 1);
  if (entry.kind == store::trash_kind::kTable) {
    allowance -= store::erase_partitions(transaction, entry.table_id, entry.table_id, allowance);
    if (allowance == 0) return false;
    store::erase_table(transaction, entry.table_id);
  }
  return true;
}

}  // namespace

bool Trash::expire() const {
  const auto expired = [](const Snapshot& snapshot) {
    return store::expired_trash_entries(snapshot, now_millis(), kEntriesPerRound);
  };
  if (context_.store.read(expired).empty()) return false;
  Moves moves(context_);
  try {
    context_.store.write([&](Transaction& transaction) {
      std::int64_t allowance = kPartitionsPerRound;
      for (const store::TrashEntry& entry : expired(transaction)) {
        if (!erase_object(transaction, entry, allowance)) {
          // Half erased, it must stay expired even if the clock is set back.
          store::set_trash_expiry(transaction, entry.id, 0);
          return;
        }
        for (const store::TrashDirectory& kept : store::trash_directories(transaction, entry.id)) {
          if (!kept.location.empty())
            moves.add_decided(transaction, {kept.location, {kept.location}}, "");
        }
        store::delete_trash_entry(transaction, entry.id);
      }
    });
  } catch (const Interference&) {
    return false;  // One of the directories is still on its way in or out.
  }
  moves.finish();
  return true;
}

}  // namespace skep::catalog
