#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/names.h"
#include "store/transaction.h"

namespace skep::store {

/// What a trash entry holds. The words are stored, and shown by `skep trash`.
namespace trash_kind {
inline constexpr std::string_view kDatabase = "database";
inline constexpr std::string_view kTable = "table";
inline constexpr std::string_view kPartition = "partition";
/// Files that a truncate took, or that were shared and outlasted the entry that they went with.
inline constexpr std::string_view kFiles = "files";
}  // namespace trash_kind

struct TrashEntry {
  /// `database`, `database.table` or `database.table/partition`, as they were named then.
  [[nodiscard]] std::string label() const;

  std::int64_t id = 0;
  std::string kind;
  std::int64_t database_id = 0;
  std::int64_t table_id = 0;
  std::string catalog;
  std::string database;
  std::string table;
  std::string partition;
  std::string dropped_by;
  std::int64_t dropped_at = 0;
  std::int64_t expires_at = 0;
};

struct TrashDirectory {
  std::int64_t trash_id = 0;
  std::int64_t id = 0;
  std::string origin;
  std::string location;  ///< Empty if it stayed at its origin.
};

std::optional<TrashEntry> find_trash_entry(const Snapshot& snapshot, std::int64_t id);
/// Those that have not expired at `time`, oldest first.
std::vector<TrashEntry> trash_entries(const Snapshot& snapshot, std::int64_t time);
/// A page of the same, the latest first.
std::vector<TrashEntry> latest_trash_entries(const Snapshot& snapshot, std::int64_t time,
                                             std::int64_t offset, std::int64_t most);
/// The latest that has the kind and names of `like`; for a partition, its table's id and its name.
std::optional<TrashEntry> latest_trash_entry(const Snapshot& snapshot, std::int64_t time,
                                             const TrashEntry& like);
/// The latest first.
std::vector<TrashEntry> dropped_tables_of(const Snapshot& snapshot, std::int64_t time,
                                          std::int64_t database_id);
std::vector<TrashEntry> expired_trash_entries(const Snapshot& snapshot, std::int64_t time,
                                              std::int64_t most);
bool has_dropped_partitions(const Snapshot& snapshot, std::int64_t table_id);

void insert_trash_entry(Transaction& transaction, const TrashEntry& entry);
void set_trash_expiry(Transaction& transaction, std::int64_t id, std::int64_t expires_at);
/// Also forgets its directories.
void delete_trash_entry(Transaction& transaction, std::int64_t id);

std::vector<TrashDirectory> trash_directories(const Snapshot& snapshot, std::int64_t trash_id);
/// By the id of their entry, each list in order.
std::map<std::int64_t, std::vector<TrashDirectory>> trash_directories(
    const Snapshot& snapshot, const std::vector<TrashEntry>& entries);
/// The directories that went to the trash after this id was given out, oldest first.
std::vector<TrashDirectory> directories_trashed_after(const Snapshot& snapshot, std::int64_t id);
/// Those of dropped objects that are still at their origin.
std::vector<TrashDirectory> staying_directories(const Snapshot& snapshot);
void insert_trash_directory(Transaction& transaction, const TrashDirectory& directory);
void delete_trash_directory(Transaction& transaction, const TrashDirectory& directory);

}  // namespace skep::store
