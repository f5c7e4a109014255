#include "store/trash.h"

#include <absl/strings/str_cat.h>
#include "model/names.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelectEntries =
    "SELECT id, kind, database_id, table_id, catalog_name, database_name, table_name,"
    " partition_name, dropped_by, dropped_at, expires_at FROM skep_trash";
constexpr sql::Text kSelectDirectories =
    "SELECT trash_id, id, origin, location FROM skep_trash_directories";

std::vector<TrashEntry> read_entries(const sql::Rows& rows) {
  std::vector<TrashEntry> entries;
  while (rows->next()) {
    entries.push_back({rows->integer(0), rows->string(1), rows->integer(2), rows->integer(3),
                       rows->string(4), rows->string(5), rows->string(6), rows->string(7),
                       rows->string(8), rows->integer(9), rows->integer(10)});
  }
  return entries;
}

std::vector<TrashDirectory> read_directories(const sql::Rows& rows) {
  std::vector<TrashDirectory> directories;
  while (rows->next()) {
    directories.push_back({rows->integer(0), rows->integer(1), rows->string(2), rows->string(3)});
  }
  return directories;
}

}  // namespace

std::string TrashEntry::label() const {
  const bool is_elsewhere = !catalog.empty() && catalog != kDefaultCatalog;
  return absl::StrCat(is_elsewhere ? "@" + catalog + "#" : "", database, table.empty() ? "" : ".",
                      table, partition.empty() ? "" : "/", partition);
}

std::optional<TrashEntry> find_trash_entry(const Snapshot& snapshot, std::int64_t id) {
  auto entries = read_entries(snapshot.sql.query<kSelectEntries + sql::Text(" WHERE id = ?")>(id));
  if (entries.empty()) return std::nullopt;
  return std::move(entries.front());
}

std::vector<TrashEntry> trash_entries(const Snapshot& snapshot, std::int64_t time) {
  return read_entries(
      snapshot.sql.query<kSelectEntries + sql::Text(" WHERE expires_at > ? ORDER BY id")>(time));
}

std::vector<TrashEntry> latest_trash_entries(const Snapshot& snapshot, std::int64_t time,
                                             std::int64_t offset, std::int64_t most) {
  // The sum keeps the index by expiry out of it, which would need a sort of them all.
  constexpr sql::Text kPage = " WHERE expires_at + 0 > ? ORDER BY id DESC LIMIT ? OFFSET ?";
  return read_entries(snapshot.sql.query<kSelectEntries + kPage>(time, most, offset));
}

std::vector<TrashEntry> expired_trash_entries(const Snapshot& snapshot, std::int64_t time,
                                              std::int64_t most) {
  return read_entries(
      snapshot.sql
          .query<kSelectEntries + sql::Text(" WHERE expires_at <= ? ORDER BY expires_at LIMIT ?")>(
              time, most));
}

bool has_dropped_partitions(const Snapshot& snapshot, std::int64_t table_id) {
  return snapshot.sql.exists<"SELECT 1 FROM skep_trash WHERE table_id = ?">(table_id);
}

void insert_trash_entry(Transaction& transaction, const TrashEntry& entry) {
  transaction.sql.execute<"INSERT INTO skep_trash VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)">(
      entry.id, entry.kind, entry.database_id, entry.table_id, entry.catalog, entry.database,
      entry.table, entry.partition, entry.dropped_by, entry.dropped_at, entry.expires_at);
}

void set_trash_expiry(Transaction& transaction, std::int64_t id, std::int64_t expires_at) {
  transaction.sql.execute<"UPDATE skep_trash SET expires_at = ? WHERE id = ?">(expires_at, id);
}

void delete_trash_entry(Transaction& transaction, std::int64_t id) {
  transaction.sql.execute<"DELETE FROM skep_trash_directories WHERE trash_id = ?">(id);
  transaction.sql.execute<"DELETE FROM skep_trash WHERE id = ?">(id);
}

std::vector<TrashDirectory> trash_directories(const Snapshot& snapshot, std::int64_t trash_id) {
  return read_directories(
      snapshot.sql.query<kSelectDirectories + sql::Text(" WHERE trash_id = ? ORDER BY id")>(
          trash_id));
}

std::vector<TrashDirectory> directories_trashed_after(const Snapshot& snapshot, std::int64_t id) {
  return read_directories(
      snapshot.sql
          .query<kSelectDirectories + sql::Text(" WHERE id > ? AND location <> '' ORDER BY id")>(
              id));
}

std::vector<TrashDirectory> staying_directories(const Snapshot& snapshot) {
  return read_directories(
      snapshot.sql.query<kSelectDirectories + sql::Text(" WHERE location = ''")>());
}

void insert_trash_directory(Transaction& transaction, const TrashDirectory& directory) {
  transaction.sql.execute<"INSERT INTO skep_trash_directories VALUES (?, ?, ?, ?)">(
      directory.trash_id, directory.id, directory.origin, directory.location);
}

void delete_trash_directory(Transaction& transaction, const TrashDirectory& directory) {
  transaction.sql.execute<"DELETE FROM skep_trash_directories WHERE trash_id = ? AND id = ?">(
      directory.trash_id, directory.id);
}

}  // namespace skep::store
