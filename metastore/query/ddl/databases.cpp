#include "query/context/reach.h"
#include "query/ddl/definitions.h"
#include "query/ddl/statements.h"
#include "query/write/handler_write.h"

namespace skep::query::ddl {
namespace {

std::vector<hms::Table> tables_with_handlers(Client& client, const std::string& database) {
  std::vector<hms::Table> tables;
  for (const std::string& name : client.table_names(database)) {
    try {
      hms::Table table = client.get_table(database, name);
      if (has_handler(table)) tables.push_back(std::move(table));
    } catch (const Error& error) {
      // One that is gone, or that the metastore will not show to this client, keeps its rows.
      if (error.kind() == ErrorKind::kUnreachable) throw;
    }
  }
  return tables;
}

}  // namespace

void run(Context& context, const ast::CreateDatabase& create) {
  hms::Database database;
  database.__set_name(create.name);
  if (create.comment) database.__set_description(*create.comment);
  if (create.location) database.__set_locationUri(context.files.admit(*create.location));
  database.parameters = create.properties;
  database.__set_ownerName(context.environment.user);
  database.__set_ownerType(hms::PrincipalType::USER);
  try {
    context.catalog.client().create_database(std::move(database));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kAlreadyExists || !create.if_not_exists) throw;
  }
}

void run(Context& context, const ast::AlterDatabase& alter) {
  hms::Database database = require_database(context, alter.name);
  put_all(database.parameters, alter.properties);
  if (alter.location) database.__set_locationUri(context.files.admit(*alter.location));
  if (alter.owner) {
    database.__set_ownerName(alter.owner->name);
    database.__set_ownerType(principal_type(alter.owner->sort));
  }
  context.catalog.client().alter_database(alter.name, std::move(database));
}

void run(Context& context, const ast::DropDatabase& drop) {
  try {
    require_database(context, drop.name);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject || !drop.if_exists) throw;
    return;
  }
  Catalog& catalog = context.catalog;
  if (!drop.cascades && !catalog.client().table_names(drop.name).empty()) {
    fail(ErrorKind::kInvalidOperation, "Database ", drop.name,
         " is not empty; add CASCADE to drop its tables too");
  }
  check_database_directories(context, require_database(context, drop.name));
  const std::vector<hms::Table> served = tables_with_handlers(catalog.client(), drop.name);
  catalog.client().drop_database(drop.name, drop.cascades);
  for (const hms::Table& table : served) drop_with_handler(context, table);
  for (const std::string& name : catalog.table_names(drop.name, "*")) {
    const hms::Table left = catalog.table({drop.name, name, {}});
    if (is_temporary(left)) catalog.drop_table(left, {});
  }
}

void run(Context& context, const ast::Use& use) { context.catalog.use(use.name); }

}  // namespace skep::query::ddl
