#include "store/databases.h"

#include "base/error.h"
#include "store/claims.h"
#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect =
    "SELECT d.id, d.name, c.name, d.location, d.parameters, d.details FROM skep_databases d"
    " JOIN skep_catalogs c ON c.id = d.catalog_id WHERE d.trash_id = 0";

std::optional<DatabaseRecord> first_database(const sql::Rows& row) {
  if (!row->next()) return std::nullopt;
  DatabaseRecord database{row->integer(0)};
  hms::Database& definition = database.definition;
  definition.name = row->text(1);
  definition.__set_catalogName(row->string(2));
  definition.__set_locationUri(row->string(3));
  definition.__set_type(hms::DatabaseType::NATIVE);
  from_document(row->text(4), definition.parameters);
  from_document(row->text(5), definition);
  return database;
}

void touch_existence(Transaction& transaction, const DatabaseName& name) {
  transaction.touch(Scope::catalog_of(name));
  transaction.touch(Scope::tables_of(name));
  transaction.touch(Scope::of(name));
}

}  // namespace

DatabaseName DatabaseRecord::name() const {
  return DatabaseName(definition.name, definition.catalogName);
}

std::optional<DatabaseRecord> find_database(const Snapshot& snapshot, const DatabaseName& name) {
  return first_database(snapshot.sql.query<kSelect + sql::Text(" AND c.name = ? AND d.name = ?")>(
      name.catalog, name.name));
}

std::optional<DatabaseRecord> find_database(const Snapshot& snapshot, std::int64_t id) {
  return first_database(snapshot.sql.query<kSelect + sql::Text(" AND d.id = ?")>(id));
}

DatabaseRecord require_database(const Snapshot& snapshot, const DatabaseName& name) {
  auto database = find_database(snapshot, name);
  if (!database) fail(ErrorKind::kNoSuchObject, name.name);
  return std::move(*database);
}

std::vector<std::string> database_names(const Snapshot& snapshot, std::string_view catalog) {
  const auto rows = snapshot.sql.query<
      "SELECT d.name FROM skep_databases d JOIN skep_catalogs c ON c.id = d.catalog_id"
      " WHERE c.name = ? AND d.trash_id = 0 ORDER BY d.name">(catalog);
  return sql::strings(rows);
}

DatabaseRecord insert_database(Transaction& transaction, std::int64_t catalog_id,
                               hms::Database definition) {
  const std::int64_t id = transaction.next_id();
  transaction.sql.execute<"INSERT INTO skep_databases VALUES (?, ?, 0, ?, ?, ?, ?)">(
      id, catalog_id, definition.name, definition.locationUri, to_document(definition.parameters),
      to_document(definition));
  DatabaseRecord database{id, std::move(definition)};
  touch_existence(transaction, database.name());
  return database;
}

void update_database(Transaction& transaction, const DatabaseRecord& database) {
  const hms::Database& definition = database.definition;
  transaction.sql
      .execute<"UPDATE skep_databases SET location = ?, parameters = ?, details = ? WHERE id = ?">(
          definition.locationUri, to_document(definition.parameters), to_document(definition),
          database.id);
  transaction.touch(Scope::of(database.name()));
}

void set_database_trash_id(Transaction& transaction, std::int64_t id, const DatabaseName& name,
                           std::int64_t trash_id) {
  transaction.sql.execute<
      "UPDATE skep_databases SET trash_id = ?,"
      " catalog_id = (SELECT id FROM skep_catalogs WHERE name = ?) WHERE id = ?">(trash_id,
                                                                                  name.catalog, id);
  transaction.sql
      .execute<"UPDATE skep_claims SET trash_id = ? WHERE table_id = 0 AND owner_id = ?">(trash_id,
                                                                                          id);
  touch_existence(transaction, name);
}

void erase_database(Transaction& transaction, std::int64_t id) {
  sql::Connection& sql = transaction.sql;
  sql.execute<"DELETE FROM skep_functions WHERE database_id = ?">(id);
  sql.execute<
      "DELETE FROM skep_grants WHERE table_id = 0 AND partition_id = 0 AND database_id = ?">(id);
  delete_claims_of(transaction, 0, id);
  sql.execute<"DELETE FROM skep_databases WHERE id = ?">(id);
}

}  // namespace skep::store
