#include "query/context/reach.h"
#include "query/ddl/definitions.h"
#include "query/ddl/statements.h"
#include "query/write/handler_write.h"

namespace skep::query::ddl {
namespace {

/// Throws if the tables' directories are out of reach. Returns those that have a storage handler.
std::vector<hms::Table> check_tables(Context& context, const std::string& database,
                                     const std::vector<std::string>& names) {
  std::vector<hms::Table> served;
  for (const std::string& name : names) {
    hms::Table table;
    try {
      table = context.catalog.client().get_table(database, name);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kUnreachable || context.files.is_confined()) throw;
      continue;  // One that is gone, or that the metastore will not show, keeps its rows.
    }
    check_own_directories(context, table);
    if (has_handler(table)) served.push_back(std::move(table));
  }
  return served;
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
  hms::Database database = context.catalog.require_database(alter.name);
  put_all(database.parameters, alter.properties);
  if (alter.location) database.__set_locationUri(context.files.admit(*alter.location));
  if (alter.owner) {
    database.__set_ownerName(alter.owner->name);
    database.__set_ownerType(principal_type(alter.owner->sort));
  }
  context.catalog.client().alter_database(alter.name, std::move(database));
}

void run(Context& context, const ast::DropDatabase& drop) {
  Catalog& catalog = context.catalog;
  hms::Database database;
  try {
    database = catalog.require_database(drop.name);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject || !drop.if_exists) throw;
    return;
  }
  const std::vector<std::string> names = catalog.client().table_names(drop.name);
  if (!drop.cascades && !names.empty()) {
    fail(ErrorKind::kInvalidOperation, "Database ", drop.name,
         " is not empty; add CASCADE to drop its tables too");
  }
  context.files.check_allowed(database.locationUri);
  context.files.check_allowed(database.managedLocationUri);
  const std::vector<hms::Table> served = check_tables(context, drop.name, names);
  catalog.client().drop_database(drop.name, drop.cascades);
  for (const hms::Table& table : served) drop_with_handler(context, table);
  for (const std::string& name : catalog.table_names(drop.name, "*")) {
    const hms::Table left = catalog.table({drop.name, name, {}});
    if (is_temporary(left)) catalog.drop_table(left, {});
  }
}

void run(Context& context, const ast::Use& use) { context.catalog.use(use.name); }

}  // namespace skep::query::ddl
