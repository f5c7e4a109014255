#include "store/catalogs.h"

#include "store/documents.h"

namespace skep::store {

std::optional<CatalogRecord> find_catalog(const Snapshot& snapshot, std::string_view name) {
  const auto row =
      snapshot.sql
          .query<"SELECT id, location, create_time, details FROM skep_catalogs WHERE name = ?">(
              name);
  if (!row->next()) return std::nullopt;
  CatalogRecord catalog{row->integer(0)};
  from_document(row->text(3), catalog.definition);
  catalog.definition.name = name;
  catalog.definition.__set_locationUri(row->string(1));
  catalog.definition.__set_createTime(static_cast<std::int32_t>(row->integer(2)));
  return catalog;
}

std::vector<std::string> catalog_names(const Snapshot& snapshot) {
  return sql::strings(snapshot.sql.query<"SELECT name FROM skep_catalogs ORDER BY name">());
}

std::int64_t insert_catalog(Transaction& transaction, const hms::Catalog& definition) {
  const std::int64_t id = transaction.next_id();
  transaction.sql.execute<"INSERT INTO skep_catalogs VALUES (?, ?, ?, ?, ?)">(
      id, definition.name, definition.locationUri, definition.createTime, to_document(definition));
  return id;
}

void update_catalog(Transaction& transaction, const CatalogRecord& catalog) {
  transaction.sql.execute<"UPDATE skep_catalogs SET location = ?, details = ? WHERE id = ?">(
      catalog.definition.locationUri, to_document(catalog.definition), catalog.id);
}

void delete_catalog(Transaction& transaction, std::int64_t id) {
  transaction.sql.execute<"DELETE FROM skep_catalogs WHERE id = ?">(id);
}

std::string read_uuid(const Snapshot& snapshot) {
  return sql::strings(snapshot.sql.query<"SELECT uuid FROM skep_state">()).front();
}

void set_uuid(Transaction& transaction, std::string_view uuid) {
  transaction.sql.execute<"UPDATE skep_state SET uuid = ?">(uuid);
}

}  // namespace skep::store
