#include "store/partitions.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "model/accuracy.h"
#include "model/location.h"
#include "model/parameters.h"
#include "store/claims.h"
#include "store/documents.h"
#include "store/grants.h"
#include "store/write_ids.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT name, id, create_time, last_access_time, write_id, column_list_id, storage_format_id,"
    " path, key_values, parameters FROM skep_partitions WHERE table_id = ?";
constexpr sql::Text kFromName = " AND name >= ? ORDER BY name";

PartitionRow read_row(const sql::Cursor& row) {
  const Layout layout{row.integer(5), row.integer(6)};
  return {.name = row.text(0),
          .id = row.integer(1),
          .create_time = static_cast<std::int32_t>(row.integer(2)),
          .last_access_time = static_cast<std::int32_t>(row.integer(3)),
          .write_id = row.optional_integer(4),
          .layout = layout == Layout() ? std::nullopt : std::optional(layout),
          .path = row.is_null(7) ? std::nullopt : std::optional(row.text(7)),
          .values = row.text(8),
          .parameters = row.text(9)};
}

std::string location_of(const auto& partition, const TableOutline& table) {
  const std::string& base = table.partition_base;
  const auto& path = partition.path;
  if (!path)
    return partition.layout && !base.empty() ? absl::StrCat(base, "/", partition.name) : "";
  return path->empty() || path->starts_with('/') ? absl::StrCat(base, *path) : std::string(*path);
}

void insert_row(Transaction& transaction, std::int64_t holder_id,
                const PartitionRecord& partition) {
  const auto& layout = partition.layout;
  using Id = std::optional<std::int64_t>;
  transaction.sql.execute<"INSERT INTO skep_partitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)">(
      holder_id, partition.name, partition.id, partition.create_time, partition.last_access_time,
      partition.write_id, layout ? Id(layout->column_list_id) : Id(),
      layout ? Id(layout->format_id) : Id(), partition.path, to_document(partition.values),
      to_document(partition.parameters));
}

void delete_rows(Transaction& transaction, std::int64_t holder_id,
                 std::span<const std::string> names) {
  transaction.sql.execute_each<"DELETE FROM skep_partitions WHERE table_id = ? AND name">(
      names, holder_id);
}

}  // namespace

std::string PartitionRow::location(const TableOutline& table) const {
  return location_of(*this, table);
}

PartitionRecord PartitionRow::record() const {
  PartitionRecord record{std::string(name),
                         id,
                         create_time,
                         last_access_time,
                         write_id,
                         layout,
                         std::optional<std::string>(path)};
  from_document(values, record.values);
  from_document(parameters, record.parameters);
  return record;
}

std::string PartitionRecord::location(const TableOutline& table) const {
  return location_of(*this, table);
}

void PartitionRecord::set_location(const TableOutline& table, std::string_view location) {
  const auto relative = relative_location(table.partition_base, location);
  if (location.empty() || relative == name) {
    path.reset();
  } else {
    path = location.substr(relative ? table.partition_base.size() : 0);
  }
}

hms::Partition partition_without_storage(const TableOutline& table, PartitionRecord& record) {
  hms::Partition partition;
  partition.values = std::move(record.values);
  partition.__set_catName(table.name.database.catalog);
  partition.dbName = table.name.database.name;
  partition.tableName = table.name.name;
  partition.createTime = record.create_time;
  partition.lastAccessTime = record.last_access_time;
  partition.parameters = std::move(record.parameters);
  hide_doubtful_accuracy(table.parameters, partition.parameters);
  partition.__set_writeId(record.write_id.value_or(kNoWriteId));
  return partition;
}

std::vector<hms::Partition> assemble_partitions(const Snapshot& snapshot, const TableOutline& table,
                                                std::vector<PartitionRecord> records) {
  std::vector<hms::Partition> partitions;
  partitions.reserve(records.size());
  std::map<Layout, hms::StorageDescriptor> layouts;
  for (PartitionRecord& record : records) {
    const std::optional<Layout>& layout = record.layout;
    const std::string location = record.location(table);
    hms::Partition& partition = partitions.emplace_back(partition_without_storage(table, record));
    if (!layout) continue;
    const auto [known, is_new] = layouts.try_emplace(*layout);
    if (is_new) known->second = read_layout(snapshot, *layout);
    partition.__set_sd(known->second);
    if (!location.empty()) partition.sd.__set_location(location);
  }
  return partitions;
}

std::optional<PartitionRecord> find_partition(const Snapshot& snapshot, std::int64_t holder_id,
                                              std::string_view name) {
  const auto row = snapshot.sql.query<kSelect + sql::Text(" AND name = ?")>(holder_id, name);
  return row->next() ? std::optional(read_row(*row).record()) : std::nullopt;
}

std::optional<std::int64_t> find_partition_id(const Snapshot& snapshot, std::int64_t holder_id,
                                              std::string_view name) {
  const auto row =
      snapshot.sql.query<"SELECT id FROM skep_partitions WHERE table_id = ? AND name = ?">(
          holder_id, name);
  return row->next() ? row->optional_integer(0) : std::nullopt;
}

void scan_partitions(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                     const PartitionVisitor& visit) {
  scan_partition_rows(snapshot, table_id, first, [&](const PartitionRow& row) {
    PartitionRecord partition = row.record();
    return visit(partition);
  });
}

void scan_partition_rows(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                         const PartitionRowVisitor& visit) {
  snapshot.sql.scan<kSelect + kFromName>(
      std::string(first), [&](const sql::Cursor& row) { return visit(read_row(row)); }, table_id);
}

void scan_partition_rows(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                         std::string_view end, const PartitionRowVisitor& visit) {
  constexpr std::int64_t kFirstPage = 300;
  snapshot.sql.scan<kSelect + sql::Text(" AND name < ?") + kFromName, kFirstPage>(
      std::string(first), [&](const sql::Cursor& row) { return visit(read_row(row)); }, table_id,
      end);
}

void scan_partition_names(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                          const NameVisitor& visit) {
  snapshot.sql.scan<sql::Text("SELECT name FROM skep_partitions WHERE table_id = ?") + kFromName>(
      std::string(first), [&](const sql::Cursor& row) { return visit(row.text(0)); }, table_id);
}

sql::Rows ask_for_any_partition(const Snapshot& snapshot, std::int64_t table_id,
                                std::string_view first, std::string_view end) {
  return snapshot.sql
      .query<"SELECT 1 FROM skep_partitions WHERE table_id = ? AND name >= ? AND name < ? LIMIT 1">(
          table_id, first, end);
}

std::vector<std::string> partition_names_before(const Snapshot& snapshot, std::int64_t table_id,
                                                std::string_view first, std::string_view end,
                                                std::int64_t most) {
  return sql::strings(
      snapshot.sql.query<"SELECT name FROM skep_partitions WHERE table_id = ? AND name >= ?"
                         " AND name < ? ORDER BY name DESC LIMIT ?">(table_id, first, end, most));
}

void find_partition_rows(const Snapshot& snapshot, std::int64_t table_id,
                         std::span<const std::string> names,
                         const std::function<void(const PartitionRow&)>& visit) {
  snapshot.sql.query_each<kSelect + sql::Text(" AND name"), " ORDER BY name">(
      names, [&](const sql::Cursor& row) { visit(read_row(row)); }, table_id);
}

std::map<std::string, PartitionRecord> find_partitions(const Snapshot& snapshot,
                                                       std::int64_t table_id,
                                                       std::span<const std::string> names) {
  std::map<std::string, PartitionRecord> found;
  find_partition_rows(snapshot, table_id, names,
                      [&](const PartitionRow& row) { found.emplace(row.name, row.record()); });
  return found;
}

void find_partition_ids(const Snapshot& snapshot, std::int64_t table_id,
                        std::span<const std::string> names,
                        const std::function<void(std::string_view, std::int64_t)>& visit) {
  snapshot.sql.query_each<"SELECT name, id FROM skep_partitions WHERE table_id = ? AND name",
                          " ORDER BY name">(
      names, [&](const sql::Cursor& row) { visit(row.text(0), row.integer(1)); }, table_id);
}

std::vector<PartitionRecord> partitions_with_own_path(const Snapshot& snapshot,
                                                      std::int64_t table_id) {
  const auto rows = snapshot.sql.query<kSelect + sql::Text(" AND path IS NOT NULL")>(table_id);
  std::vector<PartitionRecord> partitions;
  while (rows->next()) partitions.push_back(read_row(*rows).record());
  return partitions;
}

std::vector<std::string> locations_outside_base(const Snapshot& snapshot, std::int64_t table_id) {
  return sql::strings(
      snapshot.sql.query<"SELECT DISTINCT path FROM skep_partitions WHERE table_id = ?"
                         " AND path <> '' AND path NOT LIKE '/%'">(table_id));
}

bool has_partitions_under_base(const Snapshot& snapshot, std::int64_t table_id) {
  return snapshot.sql.exists<
      "SELECT 1 FROM skep_partitions WHERE table_id = ? AND (path IS NULL OR path = '' OR path "
      "LIKE '/%')">(table_id);
}

std::int64_t count_partitions(const Snapshot& snapshot, std::int64_t table_id, std::int64_t most) {
  const auto row = snapshot.sql.query<
      "SELECT count(*) FROM (SELECT 1 FROM skep_partitions WHERE table_id = ? LIMIT ?) counted">(
      table_id, most);
  row->next();
  return row->integer(0);
}

void PartitionWriter::insert(const PartitionRecord& partition) {
  insert_row(transaction_, table_.id, partition);
  touched_.push_back(partition.name);
}

void PartitionWriter::update(PartitionRecord partition) {
  constexpr size_t kMostHeld = 1024;
  std::string name = partition.name;
  updates_.insert_or_assign(std::move(name), std::move(partition));
  if (updates_.size() == kMostHeld) write_updates();
}

void PartitionWriter::write_updates() {
  const auto names = std::views::keys(updates_);
  delete_rows(transaction_, table_.id, std::vector<std::string>(names.begin(), names.end()));
  for (const auto& [name, partition] : std::exchange(updates_, {})) insert(partition);
}

void PartitionWriter::remove(std::span<const PartitionRecord> partitions) {
  std::vector<std::string> names;
  std::vector<std::int64_t> ids;
  for (const PartitionRecord& partition : partitions) {
    updates_.erase(partition.name);
    names.push_back(touched_.emplace_back(partition.name));
    ids.push_back(partition.id);
    has_removed_ = true;
  }
  delete_rows(transaction_, table_.id, names);
  delete_claims_of(transaction_, table_.id, ids);
}

void PartitionWriter::finish() {
  write_updates();
  // A few ranges: each name by itself would flood the log, and one range may span the whole table.
  constexpr size_t kMostRanges = 8;
  std::ranges::sort(touched_);
  const size_t step = (touched_.size() + kMostRanges - 1) / kMostRanges;
  for (size_t first = 0; first < touched_.size(); first += step) {
    const size_t last = std::min(first + step, touched_.size()) - 1;
    transaction_.touch(Scope::partitions_of(table_.name),
                       NameRange{touched_[first], touched_[last]});
  }
  touched_.clear();
  if (has_removed_ && is_transactional(table_.parameters))
    note_rows_removed(transaction_, table_.name);
}

void keep_dropped_partition(Transaction& transaction, std::int64_t trash_id,
                            const PartitionRecord& partition) {
  insert_row(transaction, trash_id, partition);
}

void release_dropped_partition(Transaction& transaction, std::int64_t trash_id) {
  transaction.sql.execute<"DELETE FROM skep_partitions WHERE table_id = ?">(trash_id);
}

std::vector<std::int64_t> partition_column_lists(const Snapshot& snapshot, std::int64_t table_id) {
  const auto rows = snapshot.sql.query<
      "SELECT DISTINCT column_list_id FROM skep_partitions"
      " WHERE table_id = ? AND column_list_id IS NOT NULL">(table_id);
  return sql::integers(rows);
}

void set_partition_column_lists(Transaction& transaction, const TableOutline& table,
                                std::int64_t column_list_id) {
  transaction.sql.execute<
      "UPDATE skep_partitions SET column_list_id = ? WHERE table_id = ? AND column_list_id <> ?">(
      column_list_id, table.id, column_list_id);
  transaction.touch(Scope::partitions_of(table.name));
}

std::int64_t erase_partitions(Transaction& transaction, std::int64_t holder_id,
                              std::int64_t table_id, std::int64_t most) {
  sql::Connection& sql = transaction.sql;
  std::vector<std::string> names;
  std::vector<std::int64_t> ids;
  for (const auto rows =
           sql.query<"SELECT name, id FROM skep_partitions WHERE table_id = ? LIMIT ?">(holder_id,
                                                                                        most);
       rows->next();) {
    names.push_back(rows->string(0));
    ids.push_back(rows->integer(1));
  }
  sql.execute_each<"DELETE FROM skep_column_statistics WHERE owner_id">(
      std::span<const std::int64_t>(ids));
  delete_claims_of(transaction, table_id, ids);
  delete_partition_grants(transaction, table_id, ids);
  delete_rows(transaction, holder_id, names);
  return std::ssize(ids);
}

}  // namespace skep::store
