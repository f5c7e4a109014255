#include "query/write/users.h"

#include <absl/strings/str_split.h>

#include <set>

#include "base/error.h"
#include "model/parameters.h"
#include "src/connection.h"

namespace skep::query {
namespace {

/// Databases and tables.
using Names = std::set<std::pair<std::string, std::string>>;

Names indexed_tables(Client& client, const std::vector<std::string>& locations) {
  Names names;
  for (const std::string& location : locations) {
    const std::string lines = detail::connection_of(client).run([&](detail::Link& link) {
      return link.call(&detail::Service::get_config_value, "skep.tables.at." + location, "");
    });
    for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty()))
      names.insert(Names::value_type(absl::StrSplit(line, '\t')));
  }
  return names;
}

Names all_tables(Client& client) {
  Names names;
  for (const std::string& database : client.database_names()) {
    for (const std::string& table : client.table_names(database)) names.emplace(database, table);
  }
  return names;
}

void visit_table(Client& client, const hms::Table& table,
                 const std::function<void(const DirectoryUser&)>& visit) {
  if (is_view(table)) return;
  visit({table, nullptr, table.sd.location});
  visit({table, nullptr, std::string(parameter(table.sd.serdeInfo.parameters, "path"))});
  if (table.partitionKeys.empty()) return;
  for (const hms::Partition& partition : client.partitions(table.dbName, table.tableName))
    visit({table, &partition, partition.sd.location});
}

}  // namespace

void visit_users(Context& context, const std::vector<std::string>& locations,
                 const std::function<void(const DirectoryUser&)>& visit) {
  Client& client = context.catalog.client();
  const Names names = client.server_kind() == ServerKind::kSkep ? indexed_tables(client, locations)
                                                                : all_tables(client);
  for (const auto& [database, table] : names) {
    context.environment.execution.check_cancelled();
    try {
      visit_table(client, client.get_table(database, table), visit);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kNoSuchObject) throw;  // It was dropped meanwhile.
    }
  }
}

}  // namespace skep::query
