#pragma once

#include <optional>
#include <string>

#include "catalog/context.h"
#include "store/claims.h"
#include "store/databases.h"
#include "store/partitions.h"

// Who uses which directory. Nothing here touches storage.
namespace skep::catalog {

/// Where the table's own directory is. Empty for a view, whatever location it carries.
std::string data_location(const store::TableOutline& table);

/// The directory that a table's partition paths are relative to. Empty if it can have none.
std::string base_location(const store::TableOutline& table);

/// These two throw for a table, partition or database that would be in a trash.
void claim_directory(Transaction& transaction, const Directory& directory, store::Claim claim);

/// Claims what the table's own claim on `base` does not tell: a partition that is at its default
/// place, as nearly all are, costs no row. The partition must have no claim yet.
void claim_partition(Transaction& transaction, const store::TableOutline& table,
                     const Directory& base, const store::PartitionRecord& partition,
                     const Directory& directory);

/// Something else that would lose files if a directory were moved or removed.
struct OtherUser {
  std::string description;
  std::int64_t id =
      0;  ///< Of the table or partition; 0 for a database, the warehouse or the store.
};

using UserSearch = std::function<std::optional<OtherUser>(const Snapshot&, const Directory&)>;

/// For a directory of the table `table_id`, whose own claims are passed over; 0 for no table.
std::optional<OtherUser> other_user(const Context& context, const Snapshot& snapshot,
                                    const Directory& directory, std::int64_t table_id = 0);

/// For a partition's directory. It may lie inside its own table's, but not inside a sibling's.
std::optional<OtherUser> other_user(const Context& context, const Snapshot& snapshot,
                                    const Directory& directory, const store::TableOutline& table,
                                    const Directory& base, const store::PartitionRecord& partition);

/// A live table or partition at `directory` or inside it.
std::optional<OtherUser> user_within(const Snapshot& snapshot, const Directory& directory);

/// Throws, naming the other user, if there is one.
void refuse_if_shared(const Directory& directory, const std::optional<OtherUser>& user);

/// Throws `Interference` if a move under another lease is about `directory`, above it or in it.
void wait_for_moves(const Snapshot& snapshot, const Directory& directory, std::int64_t lease = 0);
/// A write knows without asking when there are none.
inline void wait_for_moves(const Transaction& transaction, const Directory& directory,
                           std::int64_t lease = 0) {
  if (transaction.counters().open_moves > 0)
    wait_for_moves(static_cast<const Snapshot&>(transaction), directory, lease);
}

}  // namespace skep::catalog
