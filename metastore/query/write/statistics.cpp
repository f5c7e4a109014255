#include "query/write/statistics.h"

#include <absl/strings/match.h>
#include <skep/partition_name.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/accuracy.h"
#include "model/column_type.h"
#include "model/location.h"
#include "query/formats/table_words.h"
#include "query/write/disk.h"
#include "query/write/users.h"

namespace skep::query {
namespace {

void forget(Client& client, const Target& target,
            const std::vector<hms::ColumnStatisticsObj>& columns) {
  if (columns.empty()) return;
  try {
    // Skep takes no column and no engine for all of them.
    if (client.server_kind() == ServerKind::kSkep) {
      client.delete_statistics(target, "", "");
      return;
    }
    for (const hms::ColumnStatisticsObj& column : columns)
      client.delete_statistics(target, column.colName);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNoSuchObject) throw;
  }
}

}  // namespace

bool forget_counts(Parameters& parameters) {
  return std::erase_if(parameters, [](const auto& entry) {
           const std::string& key = entry.first;
           return key == kRowCount || key == kRawSize || key == kFileCount || key == kTotalSize ||
                  key == "numFilesErasureCoded" || key == kAccuracy ||
                  key.starts_with("spark.sql.statistics.") ||
                  key.starts_with("impala_intermediate_stats");
         }) > 0;
}

void set_counts(Parameters& parameters, const std::vector<DataFile>& files,
                std::optional<std::int64_t> rows) {
  forget_counts(parameters);
  parameters.erase(kLastDdlTime);
  stamp_ddl_time(parameters);
  parameters[kFileCount] = absl::StrCat(files.size());
  parameters[kTotalSize] = absl::StrCat(total_size(files));
  if (!rows) return;
  parameters[kRowCount] = absl::StrCat(*rows);
  set_counts_accurate(parameters, true);
}

std::optional<std::int64_t> known_rows(const Parameters& parameters,
                                       const std::vector<DataFile>& files) {
  if (files.empty()) return 0;
  const auto rows = parse_integer(parameter(parameters, kRowCount));
  const bool is_trusted =
      rows >= 0 && absl::StrContains(parameter(parameters, kAccuracy), R"("BASIC_STATS":"true")") &&
      parse_integer(parameter(parameters, kFileCount)) == std::ssize(files) &&
      parse_integer(parameter(parameters, kTotalSize)) == total_size(files);
  return is_trusted ? rows : std::nullopt;
}

void forget_column_statistics(Client& client, const hms::Table& table,
                              const std::vector<std::string>& partitions) {
  const std::vector<std::string> columns = column_names(table.sd.cols);
  if (columns.empty()) return;
  const Target whole{table.dbName, table.tableName};
  forget(client, whole, client.get_statistics(whole, columns));
  if (partitions.empty()) return;
  for (const auto& [name, found] :
       client.get_partition_statistics(table.dbName, table.tableName, partitions, columns))
    forget(client, {table.dbName, table.tableName, name}, found);
}

void forget_statistics_at(Context& context, const std::set<std::string>& directories) {
  Client& client = context.catalog.client();
  if (directories.empty() || client.server_kind() != ServerKind::kSkep) return;
  visit_users(context, {directories.begin(), directories.end()}, [&](const DirectoryUser& user) {
    const std::string own = canonical_location(disk::real_location(user.location));
    const auto is_its = [&](const std::string& directory) { return is_within(own, directory); };
    if (own.empty() || std::ranges::none_of(directories, is_its)) return;
    std::vector<std::string> names;
    if (user.partition != nullptr) {
      hms::Partition after = *user.partition;
      names.push_back(partition_name(user.table.partitionKeys, after.values));
      if (forget_counts(after.parameters)) client.alter_partitions({after}, kAsGiven);
    } else if (hms::Table after = user.table; forget_counts(after.parameters)) {
      client.alter_table(after.dbName, after.tableName, after, kAsGiven);
    }
    forget_column_statistics(client, user.table, names);
  });
}

}  // namespace skep::query
