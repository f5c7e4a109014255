#include "catalog/tables.h"

#include <algorithm>

#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/constraints.h"
#include "catalog/definitions.h"
#include "catalog/file_counts.h"
#include "catalog/grants.h"
#include "catalog/new_directories.h"
#include "catalog/sharing.h"
#include "catalog/spark_path.h"
#include "catalog/statistics.h"
#include "catalog/table_changes.h"
#include "catalog/translation.h"
#include "catalog/views.h"

namespace skep::catalog {
namespace {

store::DatabaseRecord check_can_create(const Snapshot& snapshot, const TableName& name) {
  const sql::Rows namesake = store::ask_for_table_id(snapshot, name);
  auto database = store::find_database(snapshot, name.database);
  if (!database) fail(ErrorKind::kInvalidObject, name.database.name);
  if (namesake->next()) fail(ErrorKind::kAlreadyExists, "Table ", name.name, " already exists");
  return std::move(*database);
}

/// What comes with a new table, besides its own row.
void add_belongings(const Context& context, Transaction& transaction,
                    const store::TableOutline& table, const hms::Table& definition,
                    ConstraintColumns constraints) {
  Announcer(context, transaction).about_table(event::kCreateTable, table);
  grant_initial_privileges(transaction, {.table_id = table.id}, definition.privileges);
  link_sources(transaction, table, definition.creationMetadata);
  add_initial_statistics(context, transaction, table.name, std::nullopt, definition.colStats);
  for (ConstraintColumn& column : constraints) column.catalog = table.name.database.catalog;
  add_constraints(context, transaction, std::move(constraints));
}

}  // namespace

hms::Table Tables::get(const TableName& name) const {
  return context_.store.glance([&](const Snapshot& snapshot) {
    return with_sources(snapshot, store::require_whole_table(snapshot, name).second);
  });
}

std::vector<hms::Table> Tables::get_several(const DatabaseName& database,
                                            std::vector<std::string> names) const {
  for (std::string& name : names) name = normalize_name(name);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return context_.store.read([&](const Snapshot& snapshot) {
    std::vector<hms::Table> tables =
        store::find_definitions(snapshot, store::require_database(snapshot, database).id, names);
    for (hms::Table& table : tables) table = with_sources(snapshot, std::move(table));
    return tables;
  });
}

hms::Table Tables::prepare(hms::Table definition, const ProcessorCapabilities& client) const {
  check_new_name(name_of(definition).name, "object", context_.settings.special_characters_in_names);
  normalize_table(context_.warehouse, definition);
  if (!definition.__isset.ownerType) definition.__set_ownerType(hms::PrincipalType::USER);
  translate(context_, client, definition);
  return definition;
}

void Tables::create(const Caller& /*caller*/, hms::Table definition,
                    const Creation& creation) const {
  const Parameters& call_context = creation.call_context;
  const TableName name = name_of(definition);
  definition = prepare(std::move(definition), creation.client);
  definition.createTime = now_seconds();
  const bool has_directory = definition.tableType != table_type::kView;
  const bool is_at_default_place = has_directory && !definition.sd.__isset.location;
  const bool counts_files =
      wants_file_counts(context_.settings, call_context, definition.parameters) && has_directory &&
      definition.partitionKeys.empty() && !has_file_counts(definition.parameters);
  const Parameters as_sent = counts_files ? definition.parameters : Parameters();

  retry([&] {
    store::DatabaseRecord database;
    NewDirectories directories = context_.store.read_before_write([&](const Snapshot& snapshot) {
      auto counters = store::ask_for_counters(snapshot);
      database = check_can_create(snapshot, name);
      return NewDirectories(context_, counters.get());
    });
    if (is_at_default_place) {
      definition.sd.__set_location(default_table_location(database, name, definition.parameters));
    }
    if (counts_files) definition.parameters = as_sent;
    directories.make({has_directory ? definition.sd.location : ""}, [&](size_t /*position*/) {
      if (counts_files)
        count_files(context_.warehouse, definition.sd.location, call_context,
                    definition.parameters);
    });
    const Directory read_by_spark = spark_directory(context_.warehouse, definition);
    directories.commit([&](Transaction& transaction) {
      if (!directories.is_as_planned(transaction) &&
          check_can_create(transaction, name).id != database.id) {
        throw Interference("Database " + name.database.name);
      }
      const std::int64_t id = store::insert_table(transaction, database.id, name, definition);
      claim_directory(transaction, directories.directories().front(),
                      {.owner_id = id, .table_id = id});
      claim_directory(transaction, read_by_spark, {.owner_id = id, .table_id = id});
      add_belongings(context_, transaction, {.name = name, .id = id}, definition,
                     creation.constraints);
    });
  });
}

void Tables::set_parameters(const Caller& /*caller*/,
                            const std::vector<hms::TableParamsUpdate>& updates) const {
  context_.store.write([&](Transaction& transaction) {
    for (const hms::TableParamsUpdate& update : updates) {
      const auto table =
          store::require_table(transaction, {update.dbName, update.tblName, update.catName});
      if (update.__isset.expectedParameterKey)
        check_parameter(transaction, table, update.expectedParameterKey,
                        update.expectedParameterValue);
      catalog::set_parameters(context_, transaction, table, update.parameters);
    }
  });
}

}  // namespace skep::catalog
