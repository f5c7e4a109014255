#include "catalog/definitions.h"

#include <absl/strings/match.h>

#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "catalog/txns.h"
#include "model/column_type.h"
#include "model/location.h"

namespace skep::catalog {
namespace {

constexpr size_t kShownBytes = 600;

void lower_case_names(std::vector<hms::FieldSchema>& columns) {
  for (hms::FieldSchema& column : columns) make_lower_case(column.name);
}

/// Returns the names.
std::unordered_set<std::string_view> check_columns(const std::vector<hms::FieldSchema>& columns) {
  std::unordered_set<std::string_view> names;
  for (const hms::FieldSchema& column : columns) {
    check_key_text("column name", column.name, kMaxColumnNameBytes);
    if (!is_valid_type(column.type)) {
      fail(ErrorKind::kInvalidObject,
           "Invalid column type: ", utf8_prefix(column.type, kShownBytes));
    }
    if (!names.insert(column.name).second) {
      fail(ErrorKind::kInvalidObject, "Duplicate column name: ", column.name);
    }
  }
  return names;
}

void normalize_storage(const Warehouse& warehouse, hms::StorageDescriptor& storage) {
  if (!storage.__isset.serdeInfo)
    fail(ErrorKind::kFailed, "The storage descriptor has no SerDeInfo");
  for (const hms::FieldSchema& column : storage.cols)
    require_field(column.__isset.name && column.__isset.type, "name or type of a column");
  storage.__isset.location = !storage.location.empty();
  if (storage.__isset.location) storage.location = warehouse.qualify(storage.location);
}

void normalize_transactional(hms::Table& table) {
  const TableName name = name_of(table);
  if (table.tableType == table_type::kExternal) {
    fail(ErrorKind::kFailed, name.text(),
         " cannot be declared transactional because it's an external table");
  }
  check_can_be_transactional(name);
  std::erase_if(table.parameters, [](const auto& entry) {
    return absl::EqualsIgnoreCase(entry.first, "transactional");
  });
  table.parameters["transactional"] = "true";
  table.parameters.try_emplace("transactional_properties", "default");
}

/// Hive always returns these, and its clients count on that.
void fill_in_storage(hms::StorageDescriptor& storage) {
  lower_case_names(storage.cols);
  storage.__isset.skewedInfo = true;
  storage.__isset.storedAsSubDirectories = true;
}

}  // namespace

TableName name_of(const hms::Table& table) {
  require_field(table.__isset.dbName && table.__isset.tableName,
                "name of a table or of its database");
  return {table.dbName, table.tableName, table.catName};
}

TableName table_of(const hms::Partition& partition) {
  return {partition.dbName, partition.tableName, partition.catName};
}

void check_new_name(std::string_view name, std::string_view kind, bool allow_special_characters) {
  if (is_valid_name(name, allow_special_characters)) return;
  fail(ErrorKind::kInvalidObject, utf8_prefix(name, kShownBytes), " is not a valid ", kind, " name",
       name.size() > kMaxNameBytes ? absl::StrCat(": it is longer than ", kMaxNameBytes, " bytes")
                                   : "");
}

void normalize_table(const Warehouse& warehouse, hms::Table& table) {
  settle_table_type(table.tableType, table.parameters);
  if (is_transactional(table.parameters)) normalize_transactional(table);
  if (table.tableType != table_type::kView) {
    if (!table.__isset.sd) fail(ErrorKind::kFailed, "The table has no storage descriptor");
    require_field(table.sd.__isset.cols, "list of columns");
    if (Location::parse(table.sd.location).path == "/")
      fail(ErrorKind::kInvalidObject, table.tableName, " location must not be root path");
    normalize_storage(warehouse, table.sd);
  } else if (!table.sd.location.empty()) {
    check_key_text("location", table.sd.location, Warehouse::kMaxLocationBytes);
  }
  fill_in_storage(table.sd);
  lower_case_names(table.partitionKeys);
  check_columns(table.partitionKeys);
  const auto columns = check_columns(table.sd.cols);
  for (const std::string& skewed : table.sd.skewedInfo.skewedColNames) {
    if (!columns.contains(lower_case(skewed)))
      fail(ErrorKind::kInvalidObject, "Invalid skew column ", skewed);
  }
  stamp_ddl_time(table.parameters);
}

void normalize_partition(const Warehouse& warehouse, const store::TableOutline& table,
                         hms::Partition& partition) {
  if (!table.is_view()) {
    if (!partition.__isset.sd) fail(ErrorKind::kFailed, "The partition has no storage descriptor");

    normalize_storage(warehouse, partition.sd);
  } else if (!partition.sd.location.empty()) {
    fail(ErrorKind::kFailed, "Cannot specify location for a view partition");
  }
  fill_in_storage(partition.sd);
  stamp_ddl_time(partition.parameters);
}

std::string default_table_location(const store::DatabaseRecord& database, const TableName& name,
                                   const Parameters& table) {
  const hms::Database& definition = database.definition;
  const bool is_managed_there = !definition.managedLocationUri.empty() && !is_external(table);
  return child_location(is_managed_there ? definition.managedLocationUri : definition.locationUri,
                        directory_name(name.name));
}

std::vector<std::string> outdated_columns(const std::vector<hms::FieldSchema>& before,
                                          const std::vector<hms::FieldSchema>& after) {
  std::vector<std::string> outdated;
  if (before == after) return outdated;
  std::unordered_map<std::string_view, std::string_view> types;
  for (const hms::FieldSchema& column : after) types.emplace(column.name, column.type);
  for (const hms::FieldSchema& column : before) {
    const auto kept = types.find(column.name);
    if (kept == types.end() || !absl::EqualsIgnoreCase(kept->second, column.type)) {
      outdated.push_back(column.name);
    }
  }
  return outdated;
}

store::TableOutline require_same_table(const Snapshot& snapshot, const store::TableOutline& read) {
  auto table = store::find_table(snapshot, read.id);
  if (!table || table->name != read.name || table->type != read.type ||
      table->location != read.location || table->partition_base != read.partition_base ||
      table->keys != read.keys) {
    throw Interference("Table " + read.name.text());
  }
  return std::move(*table);
}

store::PartitionRecord require_same_partition(const Snapshot& snapshot, std::int64_t table_id,
                                              const store::PartitionRecord& read) {
  auto current = store::find_partition(snapshot, table_id, read.name);
  if (!current || current->id != read.id || current->path != read.path)
    throw Interference("Partition " + read.name);
  return std::move(*current);
}

void place_by_default(const Context& context, const hms::Catalog& catalog,
                      hms::Database& database) {
  const std::string directory = directory_name(database.name) + ".db";
  const std::string& external_root = context.settings.external_warehouse;
  if (catalog.name != kDefaultCatalog) {
    database.locationUri = child_location(catalog.locationUri, directory);
  } else if (external_root.empty()) {
    database.locationUri = child_location(context.warehouse.root(), directory);
  } else {
    database.locationUri = child_location(external_root, directory);
    if (database.managedLocationUri.empty())
      database.managedLocationUri = child_location(context.warehouse.root(), directory);
  }
}

std::string anchored_location(const store::TableOutline& table, const std::string& location) {
  if (location.empty() || location.starts_with('/') || !Location::parse(location).scheme.empty())
    return location;
  return child_location(table.location, location);
}

void inherit_owner_type(hms::Table& after, const hms::Table& before) {
  if (after.__isset.ownerType) return;
  const bool is_same = after.owner == before.owner && before.__isset.ownerType;
  after.__set_ownerType(is_same ? before.ownerType : hms::PrincipalType::USER);
}

}  // namespace skep::catalog
