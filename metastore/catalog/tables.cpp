#include "catalog/tables.h"

#include <algorithm>

#include "base/clock.h"
#include "catalog/definitions.h"
#include "catalog/file_counts.h"
#include "catalog/grants.h"
#include "catalog/new_directories.h"
#include "catalog/sharing.h"

namespace skep::catalog {
namespace {

store::DatabaseRecord check_can_create(const Snapshot& snapshot, const TableName& name) {
  auto database = store::find_database(snapshot, name.database);
  if (!database) fail(ErrorKind::kInvalidObject, name.database.name);
  if (store::find_table(snapshot, name)) {
    fail(ErrorKind::kAlreadyExists, "Table ", name.name, " already exists");
  }
  return std::move(*database);
}

}  // namespace

hms::Table Tables::get(const TableName& name) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    return store::read_definition(snapshot, store::require_table(snapshot, name));
  });
}

std::vector<hms::Table> Tables::get_several(const DatabaseName& database,
                                            std::vector<std::string> names) const {
  for (std::string& name : names) name = normalize_name(name);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return context_.store.read([&](const Snapshot& snapshot) {
    store::require_database(snapshot, database);
    std::vector<hms::Table> tables;
    for (const std::string& name : names) {
      auto table = store::find_table(snapshot, {database, name});
      if (table) tables.push_back(store::read_definition(snapshot, std::move(*table)));
    }
    return tables;
  });
}

std::vector<hms::FieldSchema> Tables::columns(const TableName& name, bool with_keys) const {
  hms::Table table = get(name);
  for (const Parameters* parameters : {&table.parameters, &table.sd.serdeInfo.parameters}) {
    if (parameters->contains("avro.schema.literal") || parameters->contains("avro.schema.url")) {
      fail(ErrorKind::kUnsupported, "Reading the columns of ", name.text(),
           " from its Avro schema is not supported");
    }
  }
  if (with_keys) std::ranges::move(table.partitionKeys, std::back_inserter(table.sd.cols));
  return std::move(table.sd.cols);
}

void Tables::create(const Caller& /*caller*/, hms::Table definition,
                    const Parameters& call_context) const {
  const TableName name = name_of(definition);
  check_new_name(context_.settings, name.name, "object");
  normalize_table(context_.warehouse, definition);
  definition.createTime = now_seconds();
  const bool has_directory = definition.tableType != table_type::kView;
  const bool is_at_default_place = has_directory && !definition.sd.__isset.location;
  const bool counts_files =
      wants_file_counts(context_.settings, call_context, definition.parameters) && has_directory &&
      definition.partitionKeys.empty() && !has_file_counts(definition.parameters);
  const Parameters as_sent = definition.parameters;

  retry([&] {
    store::DatabaseRecord database;
    NewDirectories directories = context_.store.read_before_write([&](const Snapshot& snapshot) {
      database = check_can_create(snapshot, name);
      return NewDirectories(context_, snapshot);
    });
    if (is_at_default_place) {
      definition.sd.__set_location(default_table_location(database, name, definition.parameters));
    }
    definition.parameters = as_sent;
    directories.make({has_directory ? definition.sd.location : ""}, [&](size_t /*position*/) {
      if (counts_files)
        count_files(context_.warehouse, definition.sd.location, call_context,
                    definition.parameters);
    });
    directories.commit([&](Transaction& transaction) {
      if (check_can_create(transaction, name).id != database.id) {
        throw Interference("Database " + name.database.name);
      }
      const std::int64_t id = store::insert_table(transaction, database.id, name, definition);
      claim_directory(transaction, directories.directories().front(),
                      {.owner_id = id, .table_id = id});
      grant_initial_privileges(transaction, {.table_id = id}, definition.privileges);
    });
  });
}

}  // namespace skep::catalog
