#include "connection.h"

namespace skep {
namespace {

using detail::Link;
using detail::Service;
using Statistics = std::vector<hms::ColumnStatisticsObj>;

void require_engine(const Link& link, const std::string& engine) {
  if (engine == "hive" || link.kind() >= ServerKind::kHive4) return;
  throw Error(ErrorKind::kUnsupported,
              "this metastore is older than Hive 4, so it keeps no statistics for " + engine);
}

template <class Request>
Request request_for(const Link& link, const Target& target, const std::vector<std::string>& columns,
                    const std::string& engine) {
  require_engine(link, engine);
  Request request;
  request.dbName = target.database;
  request.tblName = target.table;
  request.colNames = columns;
  request.__set_engine(engine);
  link.set_catalog(request);
  return request;
}

}  // namespace

Statistics Client::get_statistics(const Target& target, const std::vector<std::string>& columns,
                                  const std::string& engine) {
  if (columns.empty()) return {};
  if (!target.partition.empty()) {
    auto found = get_partition_statistics(target.database, target.table, {target.partition},
                                          columns, engine);
    return found.empty() ? Statistics() : std::move(found.begin()->second);
  }
  return connection_->run([&](Link& link) {
    const auto request = request_for<hms::TableStatsRequest>(link, target, columns, engine);
    return link.call(&Service::get_table_statistics_req, request).tableStats;
  });
}

std::map<std::string, Statistics> Client::get_partition_statistics(
    const std::string& database, const std::string& table, const std::vector<std::string>& names,
    const std::vector<std::string>& columns, const std::string& engine) {
  if (names.empty() || columns.empty()) return {};
  return connection_->run([&](Link& link) {
    auto request =
        request_for<hms::PartitionsStatsRequest>(link, {database, table}, columns, engine);
    request.partNames = names;
    return link.call(&Service::get_partitions_statistics_req, request).partStats;
  });
}

void Client::set_statistics(const Target& target, Statistics columns, const std::string& engine) {
  if (columns.empty()) return;
  hms::ColumnStatistics statistics;
  statistics.statsObj = std::move(columns);
  statistics.__set_engine(engine);
  hms::ColumnStatisticsDesc& subject = statistics.statsDesc;
  subject.isTblLevel = target.partition.empty();
  subject.dbName = target.database;
  subject.tableName = target.table;
  if (!subject.isTblLevel) subject.__set_partName(target.partition);
  connection_->run([&](Link& link) {
    require_engine(link, engine);
    link.set_catalog(subject);
    link.call_once(subject.isTblLevel ? &Service::update_table_column_statistics
                                      : &Service::update_partition_column_statistics,
                   statistics);
  });
}

void Client::delete_statistics(const Target& target, const std::string& column,
                               const std::string& engine) {
  connection_->run([&](Link& link) {
    require_engine(link, engine);
    const std::string database = link.qualified(target.database);
    if (target.partition.empty()) {
      link.call_once(&Service::delete_table_column_statistics, database, target.table, column,
                     engine);
    } else {
      link.call_once(&Service::delete_partition_column_statistics, database, target.table,
                     target.partition, column, engine);
    }
  });
}

}  // namespace skep
