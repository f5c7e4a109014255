#include "connection.h"
#include "tables.h"

namespace skep {

using detail::Link;
using detail::Service;

void Client::add_partitions(std::vector<hms::Partition> partitions, const AddOptions& options) {
  if (partitions.empty()) return;
  hms::AddPartitionsRequest request;
  request.dbName = partitions.front().dbName;
  request.tblName = partitions.front().tableName;
  request.partitions = std::move(partitions);
  request.ifNotExists = options.if_not_exists;
  request.__set_needResult(false);
  connection_->run([&](Link& link) {
    link.set_catalog(request);
    for (hms::Partition& partition : request.partitions) link.set_catalog(partition);
    link.call_once(&Service::add_partitions_req, request);
  });
}

void Client::alter_partitions(std::vector<hms::Partition> partitions, const AlterOptions& options) {
  if (partitions.empty()) return;
  const hms::EnvironmentContext context = detail::context_for(options);
  connection_->run([&](Link& link) {
    for (hms::Partition& partition : partitions) link.set_catalog(partition);
    const std::string database = link.qualified(partitions.front().dbName);
    const std::string& table = partitions.front().tableName;
    if (context.properties.empty()) {
      link.call_once(&Service::alter_partitions, database, table, partitions);
    } else {
      link.call_once(&Service::alter_partitions_with_environment_context, database, table,
                     partitions, context);
    }
  });
}

void Client::drop_partition(const std::string& database, const std::string& table,
                            const std::string& name, const DropOptions& options) {
  connection_->run([&](Link& link) {
    link.call_once(&Service::drop_partition_by_name_with_environment_context,
                   link.qualified(database), table, name, options.delete_data,
                   detail::context_for(options));
  });
}

void Client::drop_partitions(const std::string& database, const std::string& table,
                             std::vector<std::string> names, const DropOptions& options) {
  if (names.empty()) return;
  hms::DropPartitionsRequest request;
  request.dbName = database;
  request.tblName = table;
  request.parts.names = std::move(names);
  request.parts.__isset.names = true;
  request.__set_deleteData(options.delete_data);
  request.__set_ifExists(false);
  request.__set_context(detail::context_for(options));
  request.__set_needResult(false);
  connection_->run([&](Link& link) {
    link.set_catalog(request);
    link.call_once(&Service::drop_partitions_req, request);
  });
}

void Client::rename_partition(const std::vector<std::string>& values, hms::Partition renamed) {
  connection_->run([&](Link& link) {
    link.set_catalog(renamed);
    link.call_once(&Service::rename_partition, link.qualified(renamed.dbName), renamed.tableName,
                   values, renamed);
  });
}

void Client::exchange_partitions(const std::map<std::string, std::string>& values,
                                 const Target& from, const Target& to) {
  connection_->run([&](Link& link) {
    link.call_once(&Service::exchange_partitions, values, link.qualified(from.database), from.table,
                   link.qualified(to.database), to.table);
  });
}

}  // namespace skep
