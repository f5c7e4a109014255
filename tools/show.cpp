#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <iostream>

#include "base/masking.h"
#include "command.h"
#include "json.h"
#include "monitor/descriptions.h"
#include "print.h"

namespace skep::tools {
namespace {

/// Those without a value are left out.
void print_facts(std::vector<Row> facts) {
  std::erase_if(facts, [](const Row& fact) { return fact.back().empty(); });
  print_rows(facts);
}

void print_section(const std::string& title, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  std::cout << '\n' << title << '\n';
  print_rows(rows, "  ");
}

/// Without the passwords in its parameters, and in those of its parts.
Json masked(Json object) {
  if (!object.is_object()) return object;
  for (const auto& [name, part] : object.items()) {
    if (name != "parameters") {
      part = masked(std::move(part));
      continue;
    }
    for (Json& value : part) value = masked_text(value.get<std::string>());
  }
  return object;
}

std::vector<Row> rows_of(const std::vector<hms::FieldSchema>& columns) {
  std::vector<Row> rows;
  rows.reserve(columns.size());
  for (const hms::FieldSchema& column : columns)
    rows.push_back({column.name, column.type, column.comment});
  return rows;
}

std::vector<Row> rows_of(const std::map<std::string, std::string>& parameters) {
  std::vector<Row> rows;
  rows.reserve(parameters.size());
  for (const auto& [key, value] : parameters) rows.push_back({key, masked_text(value)});
  return rows;
}

std::string created(std::int32_t seconds) {
  return seconds == 0 ? "" : monitor::format_time(seconds);
}

/// What tables and partitions have in common, after the facts of their own.
void print_stored(std::vector<Row> facts, const hms::StorageDescriptor& storage,
                  const std::vector<hms::FieldSchema>& keys,
                  const std::map<std::string, std::string>& parameters) {
  facts.insert(facts.end(), {{"Location", storage.location},
                             {"SerDe", storage.serdeInfo.serializationLib},
                             {"Input format", storage.inputFormat},
                             {"Output format", storage.outputFormat},
                             {"Buckets", storage.numBuckets > 0
                                             ? absl::StrCat(storage.numBuckets, " by ",
                                                            absl::StrJoin(storage.bucketCols, ", "))
                                             : ""}});
  print_facts(std::move(facts));
  print_section("Columns", rows_of(storage.cols));
  print_section("Partition keys", rows_of(keys));
  print_section("Properties", rows_of(parameters));
  print_section("SerDe properties", rows_of(storage.serdeInfo.parameters));
}

void print(const hms::Database& database) {
  print_facts({{"Database", database.name},
               {"Description", database.description},
               {"Owner", database.ownerName},
               {"Created", created(database.createTime)},
               {"Location", database.locationUri},
               {"Managed location", database.managedLocationUri}});
  print_section("Properties", rows_of(database.parameters));
}

void print(const hms::Table& table) {
  print_stored({{"Table", table.dbName + "." + table.tableName},
                {"Type", table.tableType},
                {"Owner", table.owner},
                {"Created", created(table.createTime)},
                {"View text", table.viewOriginalText}},
               table.sd, table.partitionKeys, table.parameters);
}

void print(const hms::Partition& partition) {
  print_stored({{"Table", partition.dbName + "." + partition.tableName},
                {"Values", absl::StrJoin(partition.values, ", ")},
                {"Created", created(partition.createTime)}},
               partition.sd, {}, partition.parameters);
}

}  // namespace

int show(const Arguments& arguments) {
  const ObjectName name(arguments);
  Connection connection(arguments);
  const auto output = [&](const auto& object) {
    arguments.json ? print_json(masked(to_json(object))) : print(object);
  };
  if (!name.table) {
    output(connection.get_database(name.database));
  } else if (arguments.partition.empty()) {
    output(connection->get_table(name.database, *name.table));
  } else {
    output(connection->get_partition(name.database, *name.table, arguments.partition));
  }
  return 0;
}

}  // namespace skep::tools
