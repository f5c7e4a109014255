#include "catalog/catalogs.h"

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/databases.h"
#include "catalog/definitions.h"
#include "catalog/new_directories.h"
#include "catalog/roles.h"
#include "store/catalogs.h"

namespace skep::catalog {
namespace {

store::CatalogRecord require_catalog(const Snapshot& snapshot, const std::string& name) {
  auto catalog = store::find_catalog(snapshot, name);
  if (!catalog) fail(ErrorKind::kNoSuchObject, "No catalog ", name);
  return std::move(*catalog);
}

void check_is_new(const Snapshot& snapshot, const std::string& name) {
  if (store::find_catalog(snapshot, name))
    fail(ErrorKind::kAlreadyExists, "Catalog ", name, " already exists");
}

hms::Database default_database(const hms::Catalog& catalog, const std::string& location,
                               const std::string& description) {
  hms::Database database;
  database.name = kDefaultDatabase;
  database.catalogName = catalog.name;
  database.__set_description(description);
  database.__set_locationUri(location);
  database.__set_ownerName(std::string(kPublicRole));
  database.__set_ownerType(hms::PrincipalType::ROLE);
  database.__set_createTime(catalog.createTime);
  return database;
}

void create_default_catalog(Transaction& transaction, const Directory& root) {
  hms::Catalog catalog;
  catalog.name = kDefaultCatalog;
  catalog.__set_description("Default catalog for Hive");
  catalog.__set_locationUri(root.location);
  catalog.__set_createTime(now_seconds());
  add_database(transaction, store::insert_catalog(transaction, catalog),
               default_database(catalog, root.location, "Default Hive database"), {root});
}

}  // namespace

hms::Catalog Catalogs::get(std::string_view name) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    return require_catalog(snapshot, normalize_name(name)).definition;
  });
}

std::vector<std::string> Catalogs::names() const {
  return context_.store.read(store::catalog_names);
}

void Catalogs::create(const Caller& /*caller*/, hms::Catalog definition) const {
  definition.name = normalize_name(definition.name);
  // No punctuation, or `@catalog#database` could not be taken apart.
  check_new_name(definition.name, "catalog", /*allow_special_characters=*/false);
  if (definition.locationUri.empty())
    fail(ErrorKind::kInvalidObject, "You must specify a path for the catalog");
  definition.__set_createTime(now_seconds());
  const hms::Database database =
      default_database(definition, context_.warehouse.qualify(definition.locationUri),
                       "Default database for catalog " + definition.name);
  retry([&] {
    NewDirectories directories = context_.store.read([&](const Snapshot& snapshot) {
      check_is_new(snapshot, definition.name);
      return NewDirectories(context_, store::read_counters(snapshot));
    });
    directories.make({database.locationUri});
    directories.commit([&](Transaction& transaction) {
      check_is_new(transaction, definition.name);
      add_database(transaction, store::insert_catalog(transaction, definition), database,
                   directories.directories());
      Announcer announce(context_, transaction);
      announce.about(event::kCreateCatalog, {"", "", definition.name}, {});
      announce.about_database(event::kCreateDatabase, {database});
    });
  });
}

void Catalogs::alter(const Caller& /*caller*/, std::string_view name,
                     const hms::Catalog& definition) const {
  context_.store.write([&](Transaction& transaction) {
    store::CatalogRecord catalog = require_catalog(transaction, normalize_name(name));
    const hms::Catalog before = catalog.definition;
    if (normalize_name(definition.name) != before.name)
      fail(ErrorKind::kInvalidOperation, "You cannot change a catalog's name");
    hms::Catalog& after = catalog.definition;
    if (!definition.locationUri.empty()) after.locationUri = definition.locationUri;
    std::ignore = context_.warehouse.qualify(after.locationUri);
    if (definition.__isset.description) after.__set_description(definition.description);
    if (definition.__isset.parameters) after.__set_parameters(definition.parameters);
    store::update_catalog(transaction, catalog);
    Announcer(context_, transaction)
        .about(event::kAlterCatalog, {"", "", before.name}, {.catalogs = {before, after}});
  });
}

void Catalogs::drop(const Caller& caller, std::string_view name) const {
  const DatabaseName database(kDefaultDatabase, name);
  if (database.catalog == kDefaultCatalog)
    fail(ErrorKind::kFailed, "Can not drop ", kDefaultCatalog, " catalog");
  const auto drop_if_empty = [&](Transaction& transaction) {
    const std::int64_t id = require_catalog(transaction, database.catalog).id;
    if (const auto left = store::database_names(transaction, database.catalog); !left.empty()) {
      fail(ErrorKind::kInvalidOperation, "The catalog ", database.catalog,
           " cannot be dropped: it holds the database ", left.front());
    }
    store::delete_catalog(transaction, id);
    Announcer(context_, transaction).about(event::kDropCatalog, {"", "", database.catalog}, {});
  };
  if (context_.store.read(
          [&](const Snapshot& snapshot) { return store::find_database(snapshot, database); })) {
    drop_database(context_, caller, database, {.delete_data = true, .then = drop_if_empty});
  } else {
    context_.store.write(drop_if_empty);
  }
}

std::string Catalogs::store_uuid() const { return context_.store.read(store::read_uuid); }

void Catalogs::create_defaults() const {
  if (!store_uuid().empty()) return;
  const Directory root = DirectoryResolver(context_.warehouse).resolve(context_.warehouse.root());
  context_.store.write([&](Transaction& transaction) {
    if (!store::read_uuid(transaction).empty()) return;
    store::set_uuid(transaction, to_string(boost::uuids::random_generator()()));
    if (store::find_catalog(transaction, kDefaultCatalog)) return;
    create_default_catalog(transaction, root);
    create_built_in_roles(transaction);
  });
}

}  // namespace skep::catalog
