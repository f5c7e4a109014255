#include <skep/partition_name.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "query/context/partitions.h"
#include "query/ddl/definitions.h"
#include "query/ddl/report.h"
#include "query/ddl/statements.h"

namespace skep::query::ddl {
namespace {

using Names = std::vector<std::string>;

constexpr size_t kBatch = 1000;

struct Directory {
  std::string location;
  std::vector<std::string> values;
};

/// Those under `parent` that are named `key=value`.
void add_children(Context& context, const Directory& parent, const std::string& key,
                  std::vector<Directory>& children) {
  context.environment.execution.check_cancelled();
  for (const std::string& name : context.files.subdirectories(parent.location)) {
    const std::string location = absl::StrCat(parent.location, "/", name);
    const size_t sign = name.find('=');
    if (sign == std::string::npos || sign + 1 == name.size() ||
        lower_case(unescape_partition_text(name.substr(0, sign))) != key) {
      context.notify(absl::StrCat("Skipped ", location, ", which is not named ", key, "=VALUE"));
      continue;
    }
    children.push_back({location, parent.values});
    children.back().values.push_back(unescape_partition_text(name.substr(sign + 1)));
  }
}

/// By the name of the partition that each would be.
std::map<std::string, Directory> partition_directories(Context& context, const hms::Table& table) {
  std::vector<Directory> level = {{table.sd.location, {}}};
  for (const hms::FieldSchema& key : table.partitionKeys) {
    std::vector<Directory> children;
    for (const Directory& parent : level) add_children(context, parent, key.name, children);
    level = std::move(children);
  }
  std::map<std::string, Directory> found;
  for (const Directory& directory : level)
    found.emplace(partition_name(table.partitionKeys, directory.values), directory);
  return found;
}

bool is_missing(const Files& files, const std::string& location) {
  const size_t slash = location.rfind('/');
  if (slash == std::string::npos || !files.data_files(location).empty()) return false;
  const Names siblings = files.subdirectories(location.substr(0, slash));
  return std::ranges::find(siblings, location.substr(slash + 1)) == siblings.end();
}

/// How a table's directories and its partitions differ.
struct Differences {
  Differences(Context& context, const hms::Table& table)
      : unknown(partition_directories(context, table)) {
    std::set<std::string> present;
    for (const auto& [name, directory] : unknown) present.insert(directory.location);
    std::set<std::string> used;
    for (const auto& partition :
         context.catalog.client().partitions(table.dbName, table.tableName)) {
      const std::string name = partition_name(table.partitionKeys, partition.values);
      const std::string& location = partition.sd.location;
      unknown.erase(name);
      used.insert(location);
      if (!present.contains(location) && is_missing(context.files, location))
        missing.push_back(name);
    }
    // Or a renamed partition's rows would be read twice.
    std::erase_if(unknown, [&](const auto& entry) { return used.contains(entry.second.location); });
    std::ranges::sort(missing);
  }

  std::map<std::string, Directory> unknown;
  Names missing;
};

void add_all(Client& client, const hms::Table& table,
             const std::map<std::string, Directory>& directories) {
  std::vector<hms::Partition> batch;
  const auto flush = [&] { client.add_partitions(std::exchange(batch, {}), {true}); };
  for (const auto& [name, directory] : directories) {
    batch.push_back(new_partition(table, directory.values));
    batch.back().sd.__set_location(directory.location);
    if (batch.size() == kBatch) flush();
  }
  flush();
}

void list(Report& report, std::string title, const hms::Table& table, const Names& names) {
  if (names.empty()) return;
  for (const std::string& name : names) absl::StrAppend(&title, "\t", table.tableName, ":", name);
  report.add({title});
}

}  // namespace

std::unique_ptr<Rows> run(Context& context, const ast::Repair& repair) {
  const hms::Table table = require_table(context, repair.table, "MSCK");
  Report report(context, {"result"});
  if (table.partitionKeys.empty()) return report.rows();

  const Differences differences(context, table);
  Names unknown;
  for (const auto& [name, directory] : differences.unknown) unknown.push_back(name);
  list(report, "Partitions not in metastore:", table, unknown);
  list(report, "Partitions missing from filesystem:", table, differences.missing);

  Client& client = context.catalog.client();
  if (repair.adds) {
    add_all(client, table, differences.unknown);
    for (const std::string& name : unknown)
      report.add(
          {absl::StrCat("Repair: Added partition to metastore ", table.tableName, ":", name)});
  }
  if (repair.drops) {
    client.drop_partitions(table.dbName, table.tableName, differences.missing,
                           {.delete_data = false});
    for (const std::string& name : differences.missing) {
      report.add(
          {absl::StrCat("Repair: Dropped partition from metastore ", full_name(table), ":", name)});
    }
  }
  return report.rows();
}

}  // namespace skep::query::ddl
