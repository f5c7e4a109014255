#include "catalog/translation.h"

#include "catalog/definitions.h"
#include "model/location.h"

namespace skep::catalog {

void translate(const Context& context, const ProcessorCapabilities& client, hms::Table& table) {
  const TableName name = name_of(table);
  if (normalize_name(context.settings.metadata_transformer).empty() ||
      name.database.catalog != kDefaultCatalog)
    return;
  const auto database = context.store.read(
      [&](const Snapshot& snapshot) { return store::find_database(snapshot, name.database); });
  if (!database) return;
  const std::string& own_root = database->definition.managedLocationUri;
  const std::string& managed_root = own_root.empty() ? context.warehouse.root() : own_root;
  const std::string& location = table.sd.location;

  if (table.tableType == table_type::kExternal) {
    if (!context.settings.external_warehouse.empty() && is_within(managed_root, location)) {
      fail(ErrorKind::kFailed,
           "An external table's location should not be within the managed warehouse, ",
           managed_root);
    }
  } else if (is_transactional(table.parameters)) {
    if (is_true(database->definition.parameters, "EXTERNAL_TABLES_ONLY")) {
      fail(ErrorKind::kFailed,
           "Creation of ACID table is not allowed: the database has EXTERNAL_TABLES_ONLY=true");
    }
    client.check_can_create(table);
    if (!location.empty() && !is_within(managed_root, location)) {
      fail(ErrorKind::kFailed,
           "A managed table's location should be within the managed warehouse, ", managed_root);
    }
  } else if (table.tableType == table_type::kManaged) {
    table.tableType = table_type::kExternal;
    table.parameters.erase("transactional");
    for (const char* key : {"EXTERNAL", "external.table.purge", "TRANSLATED_TO_EXTERNAL"})
      table.parameters[key] = "TRUE";
    if (location.empty())
      table.sd.__set_location(default_table_location(*database, name, table.parameters));
  }
}

}  // namespace skep::catalog
