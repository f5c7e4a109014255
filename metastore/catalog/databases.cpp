#include "catalog/databases.h"

#include <algorithm>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/announce.h"
#include "catalog/definitions.h"
#include "catalog/disposal.h"
#include "catalog/new_directories.h"
#include "catalog/tables_drop.h"
#include "catalog/views.h"
#include "model/location.h"
#include "model/pattern.h"
#include "store/catalogs.h"
#include "store/functions.h"

namespace skep::catalog {
namespace {

using store::DatabaseRecord;

store::CatalogRecord check_can_create(const Snapshot& snapshot, const DatabaseName& name) {
  snapshot.sql.foresee([&] { store::find_database(snapshot, name); });
  auto catalog = store::find_catalog(snapshot, name.catalog);
  if (!catalog) fail(ErrorKind::kInvalidObject, "No such catalog ", name.catalog);
  if (store::find_database(snapshot, name)) {
    fail(ErrorKind::kAlreadyExists, "Database ", name.name, " already exists");
  }
  return std::move(*catalog);
}

void qualify_locations(const Warehouse& warehouse, hms::Database& database,
                       const std::string& location_if_none) {
  database.__set_locationUri(
      database.locationUri.empty() ? location_if_none : warehouse.qualify(database.locationUri));
  database.__isset.managedLocationUri = !database.managedLocationUri.empty();
  if (database.__isset.managedLocationUri) {
    database.managedLocationUri = warehouse.qualify(database.managedLocationUri);
  }
}

/// The tables to drop with a database. Those that take their files along come first, so that the
/// others still protect what they share with them.
std::vector<store::TableOutline> contents(const Snapshot& snapshot, const DatabaseRecord& database,
                                          bool cascade) {
  const std::vector<std::string> names = store::table_names(snapshot, database.id);
  if (!cascade && (!names.empty() || !store::list_functions(snapshot, database).empty())) {
    fail(ErrorKind::kInvalidOperation, "Database ", database.definition.name,
         " is not empty. One or more ", names.empty() ? "functions" : "tables", " exist.");
  }
  std::vector<store::TableOutline> tables;
  tables.reserve(names.size());
  const auto find = [&](const std::string& name) {
    return store::find_table(snapshot, {database.name(), name});
  };
  snapshot.sql.for_each_foreseen(
      names, find, [&](const std::string& name) { tables.push_back(find(name).value()); });
  std::ranges::stable_partition(tables, owns_files, &store::TableOutline::parameters);
  return tables;
}

void discard_directories(const Context& context, const Caller& caller, std::int64_t entry_id,
                         const std::vector<std::string>& locations) {
  std::vector<std::string> emptied;
  std::ranges::copy_if(locations, std::back_inserter(emptied), [&](const std::string& location) {
    return !location.empty() && !context.warehouse.may_hold_data(location);
  });
  if (emptied.empty()) return;
  Disposal disposal(context, caller);
  disposal.inspect(emptied);
  context.store.write([&](Transaction& transaction) {
    const auto entry = store::find_trash_entry(transaction, entry_id);
    if (!entry) return;  // Undropped already.
    for (const std::string& location : emptied) {
      if (!other_user(context, transaction, disposal.directory(location))) {
        disposal.discard(transaction, entry_id, {location});
      }
    }
  });
  disposal.finish();
}

}  // namespace

hms::Database Databases::get(const DatabaseName& name) const {
  return context_.store.glance(
      [&](const Snapshot& snapshot) { return store::require_database(snapshot, name).definition; });
}

std::vector<std::string> Databases::names(const DatabaseName& pattern) const {
  return Pattern::for_names(pattern.name)
      .keep_matching(context_.store.read([&](const Snapshot& snapshot) {
        return store::database_names(snapshot, pattern.catalog);
      }));
}

std::vector<hms::Database> Databases::get_matching(const DatabaseName& pattern) const {
  const Pattern wanted = Pattern::for_names(pattern.name);
  return context_.store.read([&](const Snapshot& snapshot) {
    std::vector<hms::Database> found;
    for (const std::string& name :
         wanted.keep_matching(store::database_names(snapshot, pattern.catalog))) {
      found.push_back(
          store::require_database(snapshot, DatabaseName(name, pattern.catalog)).definition);
    }
    return found;
  });
}

void Databases::create(const Caller& /*caller*/, hms::Database definition) const {
  const DatabaseName name(definition.name, definition.catalogName);
  check_new_name(name.name, "database", context_.settings.special_characters_in_names);
  if (definition.type == hms::DatabaseType::REMOTE) {
    fail(ErrorKind::kUnsupported, "Remote databases are not supported");
  }
  definition.name = name.name;
  definition.catalogName = name.catalog;
  definition.__set_createTime(now_seconds());
  if (!definition.__isset.ownerType) definition.__set_ownerType(hms::PrincipalType::USER);

  retry([&] {
    NewDirectories directories = context_.store.glance([&](const Snapshot& snapshot) {
      auto counters = store::ask_for_counters(snapshot);
      const hms::Catalog catalog = check_can_create(snapshot, name).definition;
      if (definition.locationUri.empty()) place_by_default(context_, catalog, definition);
      return NewDirectories(context_, counters.get());
    });
    qualify_locations(context_.warehouse, definition, "");
    directories.make({definition.locationUri, definition.managedLocationUri});
    directories.commit([&](Transaction& transaction) {
      add_database(transaction, check_can_create(transaction, name).id, definition,
                   directories.directories());
      Announcer(context_, transaction).about_database(event::kCreateDatabase, {definition});
    });
  });
}

void Databases::alter(const Caller& /*caller*/, const DatabaseName& name,
                      const hms::Database& definition) const {
  retry([&] {
    const hms::Database before = get(name);
    // Hive ignores the name, so one that comes with a few fields to change means nothing.
    if (definition.__isset.locationUri && DatabaseName(definition.name).name != name.name) {
      fail(ErrorKind::kUnsupported, "A database cannot be renamed");
    }
    DatabaseRecord after{0, before};
    hms::Database& changed = after.definition;
    changed.parameters = definition.parameters;
    changed.locationUri = definition.locationUri;
    changed.ownerName = definition.ownerName;
    changed.__isset.ownerName = definition.__isset.ownerName;
    // What a client leaves out stays: older ones do not know all of these fields.
    if (definition.__isset.description) changed.__set_description(definition.description);

    if (definition.__isset.ownerType) changed.__set_ownerType(definition.ownerType);
    if (definition.__isset.managedLocationUri)
      changed.managedLocationUri = definition.managedLocationUri;
    qualify_locations(context_.warehouse, changed, before.locationUri);

    DirectoryResolver resolver(context_.warehouse);
    const std::vector<Directory> directories = {resolver.resolve(changed.locationUri),
                                                resolver.resolve(changed.managedLocationUri)};
    context_.store.write([&](Transaction& transaction) {
      const DatabaseRecord current = store::require_database(transaction, name);
      if (current.definition != before) throw Interference("Database " + name.name);
      for (const Directory& directory : directories) {
        if (directory.location != before.locationUri) wait_for_moves(transaction, directory);
      }
      after.id = current.id;
      store::update_database(transaction, after);
      claim_database(transaction, after.id, directories);
      Announcer(context_, transaction).about_database(event::kAlterDatabase, {before, changed});
    });
  });
}

void Databases::drop(const Caller& caller, const DatabaseName& name, bool delete_data,
                     bool cascade) const {
  if (name == DatabaseName(kDefaultDatabase))
    fail(ErrorKind::kFailed, "Can not drop default database");
  drop_database(context_, caller, name, {delete_data, cascade});
}

void claim_database(Transaction& transaction, std::int64_t id,
                    const std::vector<Directory>& directories) {
  store::delete_claims_of(transaction, 0, id);
  for (const Directory& directory : directories) {
    claim_directory(transaction, directory, {.kind = store::ClaimKind::kDatabase, .owner_id = id});
  }
}

void add_database(Transaction& transaction, std::int64_t catalog_id,
                  const hms::Database& definition, const std::vector<Directory>& directories) {
  claim_database(transaction, store::insert_database(transaction, catalog_id, definition).id,
                 directories);
}

void drop_database(const Context& context, const Caller& caller, const DatabaseName& name,
                   const DatabaseDrop& drop) {
  const DropOptions options{.delete_data = drop.delete_data};
  DatabaseRecord database;
  const std::int64_t entry_id = retry([&] {
    Disposal disposal(context, caller);
    disposal.inspect(context.store.read([&](const Snapshot& snapshot) {
      std::vector<std::string> locations;
      const auto directories_of = [&](const store::TableOutline& table) {
        return directories_to_discard(snapshot, table, options);
      };
      snapshot.sql.for_each_foreseen(
          contents(snapshot, store::require_database(snapshot, name), drop.cascade), directories_of,
          [&](const store::TableOutline& table) {
            std::ranges::move(directories_of(table), std::back_inserter(locations));
          });
      return locations;
    }));
    const std::int64_t id = context.store.write([&](Transaction& transaction) {
      database = store::require_database(transaction, name);
      transaction.sql.for_each_foreseen(
          contents(transaction, database, drop.cascade),
          [&](const auto& table) { look_ahead_to_drop(transaction, table, options); },
          [&](const auto& table) {
            check_no_view_reads(transaction, table, /*drops_database=*/true);
            drop_table(context, transaction, disposal, table, options);
          });
      const auto entry = disposal.open_entry(transaction,
                                             {.kind = std::string(store::trash_kind::kDatabase),
                                              .database_id = database.id,
                                              .catalog = name.catalog,
                                              .database = name.name},
                                             false);
      store::set_database_trash_id(transaction, database.id, name, entry.id);
      Announcer(context, transaction).about_database(event::kDropDatabase, {database.definition});
      if (drop.then) drop.then(transaction);
      return entry.id;
    });
    disposal.finish();
    return id;
  });
  if (!drop.delete_data) return;
  try {
    retry([&] { discard_directories(context, caller, entry_id, database.locations()); });
  } catch (const Error& error) {
    log::warning(absl::StrCat("the directory of database ", name.name, " stays: ", error.what()));
  }
}

}  // namespace skep::catalog
