#include "store/trash.h"

#include <absl/strings/str_cat.h>

#include <map>

#include "model/names.h"
#include "store/tables.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelectEntries =
    "SELECT id, kind, database_id, table_id, catalog_name, database_name, table_name,"
    " partition_name, dropped_by, dropped_at, expires_at FROM skep_trash";
// The sum keeps the index by expiry out of it, which would need a sort of them all.
constexpr auto kSelectKept = kSelectEntries + sql::Text(" WHERE expires_at + 0 > ?");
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

std::optional<TrashEntry> first_entry(const sql::Rows& rows) {
  std::vector<TrashEntry> entries = read_entries(rows);
  if (entries.empty()) return std::nullopt;
  return std::move(entries.front());
}

/// A partition is brought back by the name that its table has now.
std::vector<TrashEntry> with_present_names(const Snapshot& snapshot,
                                           std::vector<TrashEntry> entries) {
  std::map<std::int64_t, std::optional<TableName>> names;
  for (TrashEntry& entry : entries) {
    if (entry.kind != trash_kind::kPartition) continue;
    const auto [known, is_new] = names.try_emplace(entry.table_id);
    std::optional<TableName>& name = known->second;
    if (const auto table = is_new ? find_table(snapshot, entry.table_id) : std::nullopt)
      name = table->name;
    if (!name) continue;
    entry.database = name->database.name;
    entry.table = name->name;
  }
  return entries;
}

TrashDirectory read_directory(const sql::Cursor& row) {
  return {row.integer(0), row.integer(1), row.string(2), row.string(3)};
}

std::vector<TrashDirectory> read_directories(const sql::Rows& rows) {
  std::vector<TrashDirectory> directories;
  while (rows->next()) directories.push_back(read_directory(*rows));
  return directories;
}

}  // namespace

std::string TrashEntry::label() const {
  const bool is_elsewhere = !catalog.empty() && catalog != kDefaultCatalog;
  return absl::StrCat(is_elsewhere ? "@" + catalog + "#" : "", database, table.empty() ? "" : ".",
                      table, partition.empty() ? "" : "/", partition);
}

std::optional<TrashEntry> find_trash_entry(const Snapshot& snapshot, std::int64_t id) {
  return first_entry(snapshot.sql.query<kSelectEntries + sql::Text(" WHERE id = ?")>(id));
}

std::vector<TrashEntry> trash_entries(const Snapshot& snapshot, std::int64_t time) {
  constexpr sql::Text kAll = " WHERE expires_at > ? ORDER BY id";
  return with_present_names(snapshot,
                            read_entries(snapshot.sql.query<kSelectEntries + kAll>(time)));
}

std::vector<TrashEntry> latest_trash_entries(const Snapshot& snapshot, std::int64_t time,
                                             std::int64_t offset, std::int64_t most) {
  constexpr sql::Text kPage = " ORDER BY id DESC LIMIT ? OFFSET ?";
  return with_present_names(
      snapshot, read_entries(snapshot.sql.query<kSelectKept + kPage>(time, most, offset)));
}

std::optional<TrashEntry> latest_trash_entry(const Snapshot& snapshot, std::int64_t time,
                                             const TrashEntry& like) {
  constexpr sql::Text kLatest = " AND kind = ? ORDER BY id DESC LIMIT 1";
  if (like.kind == trash_kind::kPartition) {
    constexpr sql::Text kWhich = " AND table_id = ? AND partition_name = ?";
    return first_entry(snapshot.sql.query<kSelectKept + kWhich + kLatest>(
        time, like.table_id, like.partition, like.kind));
  }
  constexpr sql::Text kWhich = " AND catalog_name = ? AND database_name = ? AND table_name = ?";
  return first_entry(snapshot.sql.query<kSelectKept + kWhich + kLatest>(
      time, like.catalog, like.database, like.table, like.kind));
}

std::vector<TrashEntry> dropped_tables_of(const Snapshot& snapshot, std::int64_t time,
                                          std::int64_t database_id) {
  constexpr sql::Text kWhich = " AND database_id = ? AND kind = ? ORDER BY id DESC";
  return read_entries(
      snapshot.sql.query<kSelectKept + kWhich>(time, database_id, trash_kind::kTable));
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

std::map<std::int64_t, std::vector<TrashDirectory>> trash_directories(
    const Snapshot& snapshot, const std::vector<TrashEntry>& entries) {
  std::vector<std::int64_t> ids(entries.size());
  std::ranges::transform(entries, ids.begin(), &TrashEntry::id);
  std::map<std::int64_t, std::vector<TrashDirectory>> directories;
  snapshot.sql
      .query_each<kSelectDirectories + sql::Text(" WHERE trash_id"), " ORDER BY trash_id, id">(
          std::span<const std::int64_t>(ids), [&](const sql::Cursor& row) {
            directories[row.integer(0)].push_back(read_directory(row));
          });
  return directories;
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
