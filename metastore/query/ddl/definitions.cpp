#include "query/ddl/definitions.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <set>

#include "model/accuracy.h"
#include "model/column_type.h"
#include "query/context/partitions.h"
#include "query/context/storage.h"
#include "query/formats/format.h"

namespace skep::query::ddl {
namespace {

[[noreturn]] void fail_without_partition(Context& context, const hms::Table& table,
                                         const ast::PartitionSpec& spec) {
  const auto values = partition_values(context, table, spec);
  std::vector<std::string> parts;
  for (size_t i = 0; const auto& value : values) {
    if (value) parts.push_back(absl::StrCat(table.partitionKeys[i].name, "=", *value));
    ++i;
  }
  fail(ErrorKind::kNoSuchObject, "Partition not found in ", full_name(table), ": ",
       absl::StrJoin(parts, "/"));
}

}  // namespace

hms::Table require_table(Context& context, const ast::TableName& name, std::string_view statement) {
  hms::Table table = context.catalog.table(name);
  if (is_view(table)) {
    fail_at(name.place, ErrorKind::kInvalidOperation, statement, " needs a table, and ",
            full_name(table), " is a view");
  }
  return table;
}

hms::Partition require_partition(Context& context, const hms::Table& table,
                                 const ast::PartitionSpec& spec) {
  all_partition_values(context, table, spec);
  return require_partitions(context, table, spec).at(0);
}

std::vector<hms::Partition> require_partitions(Context& context, const hms::Table& table,
                                               const ast::PartitionSpec& spec) {
  std::vector<hms::Partition> found = matching_partitions(context, table, spec);
  const auto has_value = [](const ast::PartitionValue& part) { return part.value.has_value(); };
  if (found.empty() && std::ranges::any_of(spec, has_value))
    fail_without_partition(context, table, spec);
  return found;
}

WriteLocks lock_table(Context& context, const ast::TableName& name) {
  std::vector<Target> targets;
  const std::optional<hms::Table> table = context.catalog.find_table(name);
  if (table && !is_temporary(*table)) targets.push_back({table->dbName, table->tableName});
  return {context, std::move(targets)};
}

hms::Table new_table(Context& context, const ast::TableName& name) {
  hms::Table table;
  table.__set_dbName(context.catalog.require_database(context.catalog.database_of(name)).name);
  table.__set_tableName(name.table);
  table.__set_owner(context.environment.user);
  table.__set_ownerType(hms::PrincipalType::USER);
  table.tableType = table_type::kManaged;
  table.parameters["bucketing_version"] = "2";
  return table;
}

hms::PrincipalType::type principal_type(ast::Owner::Sort sort) {
  if (sort == ast::Owner::Sort::kUser) return hms::PrincipalType::USER;
  return sort == ast::Owner::Sort::kRole ? hms::PrincipalType::ROLE : hms::PrincipalType::GROUP;
}

void set_properties(hms::Table& table, const ast::Properties& properties) {
  if (is_transactional(properties) && !is_transactional(table.parameters))
    fail(ErrorKind::kUnsupported, "Transactional (ACID) tables are not supported");
  for (const auto& [key, value] : properties) {
    // Hive knows only this spelling, and would delete the files of a table that has another.
    table.parameters[absl::EqualsIgnoreCase(key, kExternal) ? kExternal : key] = value;
  }
  if (table.tableType == table_type::kManaged || table.tableType == table_type::kExternal)
    table.tableType = is_external(table.parameters) ? table_type::kExternal : table_type::kManaged;
}

void put_all(Parameters& parameters, const ast::Properties& properties) {
  for (const auto& [key, value] : properties) parameters[key] = value;
}

void forget_rows(Parameters& parameters) {
  for (const char* key : {kRowCount, kRawSize, kAccuracy}) parameters.erase(key);
}

hms::FieldSchema stored_definition(const ast::ColumnDefinition& column) {
  hms::FieldSchema stored = stored_column({column.name, column.type});
  if (column.comment) stored.__set_comment(*column.comment);
  return stored;
}

Columns stored_definitions(std::span<const ast::ColumnDefinition> columns) {
  Columns stored;
  for (const ast::ColumnDefinition& column : columns) stored.push_back(stored_definition(column));
  return stored;
}

Columns::const_iterator find_column(const Columns& columns, const std::string& name) {
  const auto found = std::ranges::find(columns, name, &hms::FieldSchema::name);
  if (found == columns.end()) {
    fail(ErrorKind::kInvalidInput, "Invalid column reference ", name, "; the columns are ",
         absl::StrJoin(column_names(columns), ", "));
  }
  return found;
}

void check_names(const Columns& columns, const Columns& keys) {
  std::set<std::string_view> seen;
  for (const hms::FieldSchema& column : columns) {
    if (!seen.insert(column.name).second)
      fail(ErrorKind::kInvalidInput, "Duplicate column name: ", column.name);
  }
  for (const hms::FieldSchema& key : keys) {
    if (!seen.insert(key.name).second)
      fail(ErrorKind::kInvalidInput, "Column repeated in partitioning columns: ", key.name);
  }
  for (const char* name : {"input__file__name", "block__offset__inside__file"}) {
    if (seen.contains(name))
      fail(ErrorKind::kInvalidInput, "Invalid column name ", name, ": it is a virtual column");
  }
}

void check_key(const hms::FieldSchema& key) {
  if (stored_type(key.type).is_primitive()) return;
  fail(ErrorKind::kInvalidInput, "Partition column ", key.name,
       " must be of a primitive type, not ", key.type);
}

bool is_avro(const hms::StorageDescriptor& storage) {
  return storage.serdeInfo.serializationLib.ends_with(".AvroSerDe");
}

Columns visible_columns(const Files& files, const hms::Table& table,
                        const hms::StorageDescriptor& storage) {
  if (is_view(table)) return table.sd.cols;
  Columns columns;
  for (const Field& field : columns_of(table, storage, files)) {
    hms::FieldSchema& column = columns.emplace_back(stored_column(field));
    const auto stored = std::ranges::find(storage.cols, field.name, &hms::FieldSchema::name);
    if (stored != storage.cols.end() && stored->__isset.comment)
      column.__set_comment(stored->comment);
  }
  return columns;
}

void set_buckets(hms::StorageDescriptor& storage, const ast::Buckets& buckets) {
  storage.numBuckets = buckets.count;
  storage.bucketCols.clear();
  for (const std::string& name : buckets.columns)
    storage.bucketCols.push_back(find_column(storage.cols, name)->name);
  storage.sortCols.clear();
  for (const ast::Buckets::Order& given : buckets.order) {
    hms::Order& order = storage.sortCols.emplace_back();
    order.col = find_column(storage.cols, given.column)->name;
    order.order = given.is_descending ? 0 : 1;
  }
}

void set_skew(hms::StorageDescriptor& storage, const ast::Skew& skew) {
  hms::SkewedInfo info;
  for (const std::string& name : skew.columns)
    info.skewedColNames.push_back(find_column(storage.cols, name)->name);
  info.skewedColValues = skew.values;
  storage.__set_skewedInfo(info);
  storage.__set_storedAsSubDirectories(skew.has_directories);
}

}  // namespace skep::query::ddl
