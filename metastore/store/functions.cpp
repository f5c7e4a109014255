#include "store/functions.h"

#include "store/documents.h"

namespace skep::store {
namespace {

constexpr sql::Text kSelect = "SELECT name, details FROM skep_functions WHERE database_id = ?";

hms::Function read_row(const sql::Cursor& row, const DatabaseRecord& database) {
  hms::Function function;
  function.functionName = row.text(0);
  function.dbName = database.definition.name;
  function.__set_catName(database.definition.catalogName);
  from_document(row.text(1), function);
  return function;
}

void touch_functions(Transaction& transaction, const DatabaseName& database) {
  transaction.touch(Scope::of(database));
  transaction.touch(Scope::catalog_of(database));
}

}  // namespace

std::optional<hms::Function> find_function(const Snapshot& snapshot, const DatabaseRecord& database,
                                           std::string_view name) {
  const auto row = snapshot.sql.query<kSelect + sql::Text(" AND name = ?")>(database.id, name);
  if (!row->next()) return std::nullopt;
  return read_row(*row, database);
}

std::vector<hms::Function> list_functions(const Snapshot& snapshot, const DatabaseRecord& database,
                                          const std::string& start) {
  const std::string end = start + '\x7F';  // Names are printable ASCII.
  const auto rows =
      snapshot.sql.query<kSelect + sql::Text(" AND name >= ? AND name < ? ORDER BY name")>(
          database.id, start, end);
  std::vector<hms::Function> functions;
  while (rows->next()) functions.push_back(read_row(*rows, database));
  return functions;
}

std::vector<std::string> databases_with_functions(const Snapshot& snapshot,
                                                  std::string_view catalog) {
  return sql::strings(
      snapshot.sql.query<
          "SELECT d.name FROM skep_databases d JOIN skep_catalogs c ON c.id = d.catalog_id"
          " WHERE c.name = ? AND d.trash_id = 0"
          " AND EXISTS (SELECT 1 FROM skep_functions WHERE database_id = d.id) ORDER BY d.name">(
          catalog));
}

void insert_function(Transaction& transaction, const DatabaseRecord& database,
                     const hms::Function& function) {
  transaction.sql.execute<"INSERT INTO skep_functions VALUES (?, ?, ?)">(
      database.id, function.functionName, to_document(function));
  touch_functions(transaction, database.name());
}

void delete_function(Transaction& transaction, const DatabaseRecord& database,
                     std::string_view name) {
  transaction.sql.execute<"DELETE FROM skep_functions WHERE database_id = ? AND name = ?">(
      database.id, name);
  touch_functions(transaction, database.name());
}

}  // namespace skep::store
