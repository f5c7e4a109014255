#include <absl/strings/str_join.h>
#include <skep/partition_name.h>

#include <algorithm>

#include "base/masking.h"
#include "model/column_type.h"
#include "model/pattern.h"
#include "query/context/partitions.h"
#include "query/context/secrets.h"
#include "query/ddl/descriptions.h"
#include "query/ddl/statements.h"

namespace skep::query::ddl {
namespace {

using Names = std::vector<std::string>;

std::unique_ptr<Rows> sorted_list(const Context& context, const std::string& heading, Names names) {
  std::ranges::sort(names);
  Report report(context, {heading});
  for (std::string& name : names) report.add({std::move(name)});
  return report.rows();
}

std::unique_ptr<Rows> lines(const Context& context, const std::string& heading,
                            std::string_view text) {
  Report report(context, {heading});
  report.add_lines(text);
  return report.rows();
}

Names listed_columns(Context& context, const hms::Table& table, const std::string& pattern) {
  Names names = column_names(visible_columns(context.files, table, table.sd));
  std::ranges::move(column_names(table.partitionKeys), std::back_inserter(names));
  names = Pattern::for_names(pattern).keep_matching(std::move(names));
  if (context.pads_descriptions) std::ranges::transform(names, names.begin(), padded);
  return names;
}

std::unique_ptr<Rows> properties(Context& context, const ast::Show& show) {
  const hms::Table table = context.catalog.table(show.subject.table);
  Report report(context, {"prpt_name", "prpt_value"});
  if (!show.pattern) {
    for (const auto& [key, value] : table.parameters) report.add({key, shown_property(key, value)});
  } else if (const std::string& key = *show.pattern; table.parameters.contains(key)) {
    report.add({shown_property(key, table.parameters.at(key))});
  } else {
    report.add({absl::StrCat("Table ", full_name(table), " does not have property: ", key)});
  }
  return report.rows();
}

std::string thrift_type(const Type& type) {
  switch (type.kind) {
    case Kind::kBoolean:
      return "bool";
    case Kind::kTinyint:
      return "byte";
    case Kind::kSmallint:
      return "i16";
    case Kind::kInt:
      return "i32";
    case Kind::kBigint:
      return "i64";
    case Kind::kArray:
      return absl::StrCat("list<", thrift_type(type.element()), ">");
    case Kind::kMap:
      return absl::StrCat("map<", thrift_type(type.key()), ",", thrift_type(type.value()), ">");
    default:
      return type.name();
  }
}

std::string thrift_struct(std::string_view name, const Columns& columns) {
  if (columns.empty()) return "";
  Names fields;
  for (const hms::FieldSchema& column : columns)
    fields.push_back(absl::StrCat(thrift_type(stored_type(column.type)), " ", column.name));
  return absl::StrCat("struct ", name, " { ", absl::StrJoin(fields, ", "), "}");
}

std::string file_totals(const Files& files, const Names& locations) {
  std::int64_t count = 0;
  std::int64_t total = 0;
  std::int64_t largest = 0;
  std::int64_t smallest = 0;
  for (const std::string& location : locations) {
    for (const DataFile& file : files.data_files(location)) {
      smallest = count++ == 0 ? file.size : std::min(smallest, file.size);
      largest = std::max(largest, file.size);
      total += file.size;
    }
  }
  return absl::StrCat("totalNumberFiles:", count, "\ntotalFileSize:", total,
                      "\nmaxFileSize:", largest, "\nminFileSize:", smallest,
                      "\nlastAccessTime:unknown\nlastUpdateTime:unknown\n");
}

Names data_locations(Context& context, const hms::Table& table, const ast::PartitionSpec& spec) {
  if (is_view(table)) return {};
  if (table.partitionKeys.empty()) return {table.sd.location};
  Names locations;
  for (const hms::Partition& partition : matching_partitions(context, table, spec))
    locations.push_back(partition.sd.location);
  return locations;
}

std::string status(Context& context, const hms::Table& table, const ast::PartitionSpec& spec) {
  hms::StorageDescriptor storage = table.sd;
  if (!spec.empty()) {
    const hms::Partition partition = require_partition(context, table, spec);
    if (!is_view(table)) storage = partition.sd;
  }
  const Names locations = data_locations(context, table, spec);
  return absl::StrCat(
      "tableName:", table.tableName, "\nowner:", table.owner,
      "\nlocation:", storage.location.empty() ? "null" : masked_text(storage.location),
      "\ninputformat:", storage.inputFormat, "\noutputformat:", storage.outputFormat,
      "\ncolumns:", thrift_struct("columns", visible_columns(context.files, table, table.sd)),
      "\npartitioned:", table.partitionKeys.empty() ? "false" : "true",
      "\npartitionColumns:", thrift_struct("partition_columns", table.partitionKeys), "\n",
      locations.empty() ? "" : file_totals(context.files, locations));
}

std::unique_ptr<Rows> statuses(Context& context, const std::string& database,
                               const std::string& pattern, const ast::PartitionSpec& spec) {
  Report report(context, {"tab_name"});
  for (const std::string& name : context.catalog.table_names(database, pattern))
    report.add_lines(status(context, context.catalog.table({database, name, {}}), spec));
  return report.rows();
}

Target locked_target(Context& context, const ast::Subject& subject) {
  if (subject.table.table.empty()) return {subject.table.database};
  const hms::Table table = context.catalog.table(subject.table);
  if (subject.partition.empty()) return {table.dbName, table.tableName};
  return {
      table.dbName, table.tableName,
      partition_name(table.partitionKeys, all_partition_values(context, table, subject.partition))};
}

Names lock_cells(const hms::ShowLocksResponseElement& lock) {
  const auto text = [](const std::string& value) { return value.empty() ? "NULL" : value; };
  const auto number = [](std::int64_t value) { return value == 0 ? "NULL" : absl::StrCat(value); };
  return {lock.__isset.lockIdInternal ? absl::StrCat(lock.lockid, ".", lock.lockIdInternal)
                                      : absl::StrCat(lock.lockid),
          lock.dbname,
          text(lock.tablename),
          text(lock.partname),
          to_string(lock.state),
          lock.__isset.blockedByExtId ? absl::StrCat(lock.blockedByExtId, ".", lock.blockedByIntId)
                                      : std::string(12, ' '),
          to_string(lock.type),
          number(lock.txnid),
          absl::StrCat(lock.lastheartbeat),
          number(lock.acquiredat),
          lock.user,
          lock.hostname,
          text(lock.agentInfo)};
}

/// As in Hive, the first row has titles.
std::unique_ptr<Rows> locks(Context& context, const ast::Subject& subject) {
  Report report(context, {"lockid", "database", "table", "partition", "lock_state", "blocked_by",
                          "lock_type", "transaction_id", "last_heartbeat", "acquired_at", "user",
                          "hostname", "agent_info"});
  report.add({"Lock ID", "Database", "Table", "Partition", "State", "Blocked By", "Type",
              "Transaction ID", "Last Heartbeat", "Acquired At", "User", "Hostname", "Agent Info"});
  for (const auto& lock : context.catalog.client().locks(locked_target(context, subject)))
    report.add(lock_cells(lock));
  return report.rows();
}

}  // namespace

std::unique_ptr<Rows> run(Context& context, const ast::Show& show) {
  using Form = ast::Show::Form;
  Catalog& catalog = context.catalog;
  const std::string pattern = show.pattern.value_or("*");
  const auto database = [&] {
    return catalog.require_database(catalog.database_of(show.subject.table));
  };
  const auto table = [&] { return catalog.table(show.subject.table); };
  switch (show.form) {
    case Form::kDatabases:
      return sorted_list(context, "database_name", catalog.client().database_names(pattern));
    case Form::kTables:
      return sorted_list(context, "tab_name", catalog.table_names(database().name, pattern));
    case Form::kViews:
      return sorted_list(context, "tab_name",
                         catalog.client().view_names(database().name, pattern));
    case Form::kFunctions:
      return sorted_list(context, "tab_name",
                         Pattern::for_names(pattern).keep_matching(function_names()));
    case Form::kPartitions:
      return sorted_list(context, "partition",
                         matching_names(context, table(), show.subject.partition));
    case Form::kColumns:
      return sorted_list(context, "field", listed_columns(context, table(), pattern));
    case Form::kProperties:
      return properties(context, show);
    case Form::kCreateTable:
      return lines(context, "createtab_stmt",
                   create_statement(context, table(), show.subject.table));
    case Form::kCreateDatabase:
      return lines(context, "createdb_stmt", create_statement(database()));
    case Form::kLocks:
      return locks(context, show.subject);
    case Form::kTableStatus:
      break;
  }
  return statuses(context, database().name, pattern, show.subject.partition);
}

}  // namespace skep::query::ddl
