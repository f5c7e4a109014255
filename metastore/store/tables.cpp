#include "store/tables.h"

#include <absl/strings/str_replace.h>

#include "base/clock.h"
#include "base/error.h"
#include "model/accuracy.h"
#include "store/claims.h"
#include "store/documents.h"
#include "store/long_parameters.h"
#include "store/write_ids.h"

namespace skep::store {
namespace {

constexpr sql::Text kOutlineList =
    "SELECT c.name, d.name, t.name, t.id, t.database_id, t.revision, t.table_type, t.location,"
    " t.partition_base, t.partition_keys, t.parameters";
constexpr int kOutlineColumns = 11;
constexpr sql::Text kFromTables =
    " FROM skep_tables t JOIN skep_databases d ON d.id = t.database_id"
    " JOIN skep_catalogs c ON c.id = d.catalog_id";
constexpr auto kSelectOutline = kOutlineList + kFromTables;
// Left to a join, a plan made for an empty store would look for the name in every database.
constexpr sql::Text kByName =
    " WHERE t.database_id = (SELECT id FROM skep_databases WHERE catalog_id ="
    " (SELECT id FROM skep_catalogs WHERE name = ?) AND trash_id = 0 AND name = ?)"
    " AND t.trash_id = 0 AND t.name = ?";

[[noreturn]] void not_found(const TableName& name) {
  fail(ErrorKind::kNoSuchObject, name.text(), " table not found");
}

TableOutline read_outline(const sql::Cursor& row) {
  TableOutline table{.name = TableName(row.text(1), row.text(2), row.text(0)),
                     .id = row.integer(3),
                     .database_id = row.integer(4),
                     .revision = row.integer(5),
                     .type = row.string(6),
                     .location = row.string(7),
                     .partition_base = row.string(8)};
  from_document(row.text(9), table.keys);
  from_document(row.text(10), table.parameters);
  return table;
}

std::optional<TableOutline> first_outline(const sql::Rows& row) {
  return row->next() ? std::optional(read_outline(*row)) : std::nullopt;
}

constexpr auto kSelectEntries = sql::Text("SELECT c.name, d.name, t.name, t.table_type") +
                                kFromTables + sql::Text(" WHERE t.trash_id = 0");

std::vector<TableEntry> read_entries(const sql::Rows& rows) {
  std::vector<TableEntry> entries;
  while (rows->next())
    entries.push_back({TableName(rows->text(1), rows->text(2), rows->text(0)), rows->string(3)});
  return entries;
}

/// A pattern for `LIKE ? ESCAPE '!'`.
std::string containing(std::string_view part) {
  return "%" + absl::StrReplaceAll(part, {{"!", "!!"}, {"%", "!%"}, {"_", "!_"}}) + "%";
}

constexpr sql::Text kDefinitionColumns = "details, storage_format, column_list, location";

constexpr auto kSelectWhole =
    kOutlineList + sql::Text(", t.details, t.storage_format, t.column_list, t.location, ") +
    kHasLongParameters<> + kFromTables;

/// `first` is where the row has `kDefinitionColumns` and then `kHasLongParameters`.
hms::Table complete(const Snapshot& snapshot, TableOutline table, const sql::Cursor& row, int first,
                    LongParameters long_ones = LongParameters::kRead) {
  if (long_ones == LongParameters::kRead && row.integer(first + 4) != 0)
    read_long_parameters(snapshot, {table.id, table.revision}, table.parameters);
  hms::Table definition;
  definition.__set_id(table.id);
  definition.__set_catName(table.name.database.catalog);
  definition.__isset.dbName = definition.__isset.tableName = true;
  definition.dbName = std::move(table.name.database.name);
  definition.tableName = std::move(table.name.name);
  definition.tableType = std::move(table.type);
  definition.partitionKeys = std::move(table.keys);
  definition.parameters = std::move(table.parameters);
  hide_doubtful_accuracy(definition.parameters, definition.parameters);
  from_document(row.text(first), definition);
  if (!definition.__isset.writeId) definition.__set_writeId(kNoWriteId);
  if (!row.is_null(first + 1)) {
    definition.__isset.sd = definition.sd.__isset.cols = true;
    from_document(row.text(first + 1), definition.sd);
    if (!row.text(first + 2).empty()) from_document(row.text(first + 2), definition.sd.cols);
    if (!row.is_null(first + 3)) definition.sd.__set_location(table.location);
  }
  return definition;
}

constexpr sql::Text kVersionColumns =
    "revision, table_type, location, partition_base, partition_keys, parameters";

/// Call before a row changes or goes. The event about that change may refer to it too.
/// `next_columns` is the list that it will have: with nothing the same, and if empty none.
void keep_for_events(Transaction& transaction, std::int64_t id,
                     std::optional<std::string_view> next_columns) {
  // The list is most of a row, and seldom changes. A copy now and then keeps the search short.
  constexpr sql::Text kColumns =
      "CASE WHEN revision % 32 <> 31 AND column_list = coalesce(?, column_list) THEN ''"
      " ELSE column_list END";
  transaction.sql.execute<sql::Text("INSERT INTO skep_past_tables SELECT ?, ?, id, ") +
                          kVersionColumns + sql::Text(", details, storage_format, ") + kColumns +
                          sql::Text(" FROM skep_tables WHERE id = ?")>(
      transaction.next_id(), transaction.counters().last_event_id + 1, next_columns, id);
}

/// Of a past revision that has none of its own.
std::vector<hms::FieldSchema> columns_after(const Snapshot& snapshot, std::int64_t id,
                                            std::int64_t revision) {
  const auto row = snapshot.sql.query<
      "SELECT column_list FROM skep_past_tables WHERE table_id = ? AND revision > ?"
      " AND column_list <> '' ORDER BY revision LIMIT 1">(id, revision);
  if (!row->next()) return read_columns(snapshot, id);
  std::vector<hms::FieldSchema> columns;
  from_document(row->text(0), columns);
  return columns;
}

/// The columns that come from a table's storage descriptor; all NULL if it has none.
struct StorageColumns {
  explicit StorageColumns(const hms::Table& table) {
    if (!table.__isset.sd) return;
    if (table.sd.__isset.location) location = table.sd.location;
    format = to_document(table.sd);
    columns = to_document(table.sd.cols);
  }

  std::optional<std::string> location;
  std::optional<std::string> format;
  std::optional<std::string> columns;
};

std::optional<std::string_view> comment_in(const Parameters& parameters) {
  const auto found = parameters.find("comment");
  if (found == parameters.end()) return std::nullopt;
  return found->second;
}

void touch_existence(Transaction& transaction, const TableName& name) {
  transaction.touch(Scope::tables_of(name.database));
  transaction.touch(Scope::of(name));
  transaction.touch(Scope::partitions_of(name));
}

}  // namespace

std::string partition_base_at(std::string_view location) {
  return std::string(location.substr(0, location.find_last_not_of('/') + 1));
}

std::optional<TableOutline> find_table(const Snapshot& snapshot, const TableName& name) {
  return first_outline(snapshot.sql.query<kSelectOutline + kByName>(name.database.catalog,
                                                                    name.database.name, name.name));
}

std::optional<TableOutline> find_table(const Snapshot& snapshot, std::int64_t id) {
  return first_outline(
      snapshot.sql.query<kSelectOutline + sql::Text(" WHERE t.id = ? AND t.trash_id = 0")>(id));
}

sql::Rows ask_for_table_id(const Snapshot& snapshot, const TableName& name) {
  return snapshot.sql.query<sql::Text("SELECT id FROM skep_tables t") + kByName>(
      name.database.catalog, name.database.name, name.name);
}

TableOutline require_table(const Snapshot& snapshot, const TableName& name) {
  auto table = find_table(snapshot, name);
  if (!table) not_found(name);
  return std::move(*table);
}

hms::Table read_definition(const Snapshot& snapshot, TableOutline table, LongParameters long_ones) {
  const auto row =
      snapshot.sql.query<sql::Text("SELECT ") + kDefinitionColumns + sql::Text(", ") +
                         kHasLongParameters<> + sql::Text(" FROM skep_tables t WHERE id = ?")>(
          table.id);
  row->next();
  return complete(snapshot, std::move(table), *row, 0, long_ones);
}

std::pair<TableOutline, hms::Table> require_whole_table(const Snapshot& snapshot,
                                                        const TableName& name,
                                                        LongParameters long_ones) {
  const auto row = snapshot.sql.query<kSelectWhole + kByName>(name.database.catalog,
                                                              name.database.name, name.name);
  if (!row->next()) not_found(name);
  TableOutline table = read_outline(*row);
  return {table, complete(snapshot, table, *row, kOutlineColumns, long_ones)};
}

std::vector<hms::Table> find_definitions(const Snapshot& snapshot, std::int64_t database_id,
                                         std::span<const std::string> names) {
  std::vector<hms::Table> tables;
  const auto add = [&](const sql::Cursor& row) {
    tables.push_back(complete(snapshot, read_outline(row), row, kOutlineColumns));
  };
  snapshot.sql.query_each<kSelectWhole +
                              sql::Text(" WHERE t.database_id = ? AND t.trash_id = 0 AND t.name"),
                          " ORDER BY t.name">(names, add, database_id);
  return tables;
}

std::optional<std::string> read_parameter(const Snapshot& snapshot, const TableOutline& table,
                                          const std::string& key) {
  if (table.parameters.contains(key)) return table.parameters.at(key);
  Parameters long_ones;
  read_long_parameters(snapshot, {table.id, table.revision}, long_ones);
  return long_ones.contains(key) ? std::optional(long_ones.at(key)) : std::nullopt;
}

std::pair<TableOutline, hms::Table> read_table_version(const Snapshot& snapshot, std::int64_t id,
                                                       std::int64_t revision,
                                                       const TableName& name) {
  constexpr auto kSelect = sql::Text("SELECT '', '', '', 0, 0, ") + kVersionColumns +
                           sql::Text(", ") + kDefinitionColumns + sql::Text(", ");
  constexpr auto kPresent = kSelect + kHasLongParameters<> +
                            sql::Text(" FROM skep_tables t WHERE id = ? AND revision = ?");
  constexpr auto kPast = kSelect + kHasLongParameters<"t.table_id"> +
                         sql::Text(" FROM skep_past_tables t WHERE table_id = ? AND revision = ?");
  const auto row =
      snapshot.sql.query<kPresent + sql::Text(" UNION ALL ") + kPast>(id, revision, id, revision);
  if (!row->next())
    fail(ErrorKind::kFailed, "the store is damaged: a past version of ", name.text(),
         " is missing");
  TableOutline table = read_outline(*row);
  table.id = id;
  table.name = name;
  hms::Table definition = complete(snapshot, table, *row, kOutlineColumns);
  if (definition.__isset.sd && row->text(kOutlineColumns + 2).empty())
    definition.sd.cols = columns_after(snapshot, id, revision);
  return {table, definition};
}

std::vector<hms::FieldSchema> read_columns(const Snapshot& snapshot, std::int64_t table_id) {
  const auto row = snapshot.sql.query<"SELECT column_list FROM skep_tables WHERE id = ?">(table_id);
  std::vector<hms::FieldSchema> columns;
  if (row->next() && !row->is_null(0)) from_document(row->text(0), columns);
  return columns;
}

std::vector<std::string> table_names(const Snapshot& snapshot, std::int64_t database_id,
                                     std::string_view type, const std::string& start) {
  constexpr sql::Text kSelect =
      "SELECT name FROM skep_tables WHERE database_id = ? AND trash_id = 0"
      " AND name >= ? AND name < ?";
  const std::string end = start + '\x7F';  // Names are printable ASCII.
  return sql::strings(
      type.empty()
          ? snapshot.sql.query<kSelect + sql::Text(" ORDER BY name")>(database_id, start, end)
          : snapshot.sql.query<kSelect + sql::Text(" AND table_type = ? ORDER BY name")>(
                database_id, start, end, type));
}

std::vector<TableEntry> list_tables(const Snapshot& snapshot, std::int64_t database_id,
                                    std::int64_t offset, std::int64_t most) {
  constexpr sql::Text kPage = " AND t.database_id = ? ORDER BY t.name LIMIT ? OFFSET ?";
  return read_entries(snapshot.sql.query<kSelectEntries + kPage>(database_id, most, offset));
}

std::vector<TableEntry> search_tables(const Snapshot& snapshot, std::string_view database_part,
                                      std::string_view table_part, std::int64_t offset,
                                      std::int64_t most) {
  constexpr sql::Text kPage =
      " AND d.trash_id = 0 AND d.name LIKE ? ESCAPE '!' AND t.name LIKE ? ESCAPE '!'"
      " ORDER BY c.name, d.name, t.name LIMIT ? OFFSET ?";
  return read_entries(snapshot.sql.query<kSelectEntries + kPage>(
      containing(database_part), containing(table_part), most, offset));
}

void for_each_table(const Snapshot& snapshot, std::int64_t database_id, const std::string& start,
                    const std::function<void(const hms::Table&)>& visit, LongParameters long_ones) {
  const auto visit_row = [&](const sql::Cursor& row) {
    if (!row.text(0).starts_with(start)) return false;
    hms::Table table;
    table.tableName = row.text(0);
    table.tableType = row.text(1);
    from_document(row.text(2), table.parameters);
    from_document(row.text(3), table);
    if (row.integer(6) != 0)
      read_long_parameters(snapshot, {row.integer(4), row.integer(5)}, table.parameters);
    visit(table);
    return true;
  };
  constexpr sql::Text kSelect = "SELECT name, table_type, parameters, details, id, revision, ";
  constexpr sql::Text kFrom =
      " FROM skep_tables t WHERE database_id = ? AND trash_id = 0 AND name >= ? ORDER BY name";
  if (long_ones == LongParameters::kRead) {
    snapshot.sql.scan<kSelect + kHasLongParameters<> + kFrom>(start, visit_row, database_id);
  } else {
    snapshot.sql.scan<kSelect + sql::Text("0") + kFrom>(start, visit_row, database_id);
  }
}

std::int64_t insert_table(Transaction& transaction, std::int64_t database_id, const TableName& name,
                          const hms::Table& definition) {
  const std::int64_t id = transaction.next_id();
  const StorageColumns storage(definition);
  DividedParameters parameters(definition.parameters);
  write_long_parameters(transaction, {id, 0}, std::move(parameters.long_ones));
  transaction.sql.execute<"INSERT INTO skep_tables VALUES (?, ?, 0, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)">(
      id, database_id, name.name, definition.tableType, storage.location,
      partition_base_at(definition.sd.location), to_document(definition.partitionKeys),
      parameters.document, to_document(definition), storage.format, storage.columns);
  touch_existence(transaction, name);
  return id;
}

void update_table(Transaction& transaction, const TableOutline& before, const TablePlace& place,
                  const hms::Table& definition) {
  const StorageColumns storage(definition);
  DividedParameters parameters(definition.parameters);
  write_long_parameters(transaction, {before.id, before.revision + 1},
                        std::move(parameters.long_ones));
  keep_for_events(transaction, before.id,
                  storage.columns ? std::string_view(*storage.columns) : "");
  transaction.sql.execute<
      "UPDATE skep_tables SET revision = revision + 1, table_type = ?, location = ?,"
      " partition_base = ?, partition_keys = ?, parameters = ?, details = ?, storage_format = ?,"
      " column_list = ? WHERE id = ?">(definition.tableType, storage.location, place.partition_base,
                                       to_document(definition.partitionKeys), parameters.document,
                                       to_document(definition), storage.format, storage.columns,
                                       before.id);
  if (place.name != before.name) {
    transaction.sql.execute<"UPDATE skep_tables SET database_id = ?, name = ? WHERE id = ?">(
        place.database_id, place.name.name, before.id);
    move_write_counter(transaction, {before.name}, {place.name});
    touch_existence(transaction, before.name);
    touch_existence(transaction, place.name);
    return;
  }
  transaction.touch(Scope::of(before.name));
  // Listings tell types and comments, and which materialized views are for rewriting.
  if (definition.tableType != before.type || before.type == table_type::kMaterializedView ||
      comment_in(definition.parameters) != comment_in(before.parameters)) {
    transaction.touch(Scope::tables_of(before.name.database));
  }
  if (definition.partitionKeys != before.keys || place.partition_base != before.partition_base ||
      has_partition_grants(definition.parameters) != has_partition_grants(before.parameters) ||
      is_transactional(definition.parameters) != is_transactional(before.parameters)) {
    transaction.touch(Scope::partitions_of(before.name));
  }
}

void update_table_parameters(Transaction& transaction, TableOutline& table) {
  ++table.revision;
  keep_for_events(transaction, table.id, std::nullopt);
  transaction.sql
      .execute<"UPDATE skep_tables SET revision = revision + 1, parameters = ? WHERE id = ?">(
          to_document(table.parameters), table.id);
  transaction.touch(Scope::of(table.name));
}

void move_table_to_trash(Transaction& transaction, const TableOutline& table,
                         std::int64_t trash_id) {
  transaction.sql.execute<"UPDATE skep_tables SET trash_id = ? WHERE id = ?">(trash_id, table.id);
  move_claims_to_trash(transaction, table.id, trash_id);
  move_write_counter(transaction, {table.name}, {table.name, table.id});
  touch_existence(transaction, table.name);
}

void restore_table(Transaction& transaction, std::int64_t id, std::int64_t database_id,
                   const TableName& name) {
  transaction.sql.execute<"UPDATE skep_tables SET trash_id = 0, database_id = ? WHERE id = ?">(
      database_id, id);
  transaction.sql
      .execute<"UPDATE skep_claims SET trash_id = 0 WHERE table_id = ? AND trash_id <> 0">(id);
  move_write_counter(transaction, {name, id}, {name});
  touch_existence(transaction, name);
}

void erase_table(Transaction& transaction, std::int64_t id) {
  sql::Connection& sql = transaction.sql;
  sql.execute<"DELETE FROM skep_column_statistics WHERE owner_id = ?">(id);
  sql.execute<"DELETE FROM skep_grants WHERE table_id = ?">(id);
  delete_claims_of(transaction, id);
  sql.execute<"UPDATE skep_descriptors SET table_id = 0, last_event_id = ? WHERE table_id = ?">(
      transaction.counters().last_event_id, id);
  sql.execute<"DELETE FROM skep_constraints WHERE table_id = ?">(id);
  sql.execute<"DELETE FROM skep_constraints WHERE parent_table_id = ?">(id);
  sql.execute<"DELETE FROM skep_view_sources WHERE view_id = ?">(id);
  sql.execute<"DELETE FROM skep_view_sources WHERE table_id = ?">(id);
  sql.execute<"DELETE FROM skep_partition_marks WHERE table_id = ?">(id);
  erase_write_counter_of(transaction, id);
  keep_for_events(transaction, id, "");
  retire_long_parameters(transaction, id);
  sql.execute<"DELETE FROM skep_commits WHERE table_id = ?">(id);
  sql.execute<"DELETE FROM skep_tables WHERE id = ?">(id);
}

void record_commit(Transaction& transaction, std::int64_t table_id, std::string_view digest) {
  transaction.sql.execute<"DELETE FROM skep_commits WHERE table_id = ? AND digest = ?">(table_id,
                                                                                        digest);
  transaction.sql.execute<"INSERT INTO skep_commits VALUES (?, ?, ?)">(table_id, digest,
                                                                       now_millis());
}

bool was_committed(const Snapshot& snapshot, std::int64_t table_id, std::string_view digest) {
  return snapshot.sql.exists<"SELECT 1 FROM skep_commits WHERE table_id = ? AND digest = ?">(
      table_id, digest);
}

void forget_commits_before(Transaction& transaction, std::int64_t time) {
  transaction.sql.execute<"DELETE FROM skep_commits WHERE committed_at < ?">(time);
}

}  // namespace skep::store
