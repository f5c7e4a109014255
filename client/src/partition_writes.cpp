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

void Client::alter_partitions(std::vector<hms::Partition> partitions) {
  if (partitions.empty()) return;
  connection_->run([&](Link& link) {
    for (hms::Partition& partition : partitions) link.set_catalog(partition);
    link.call_once(&Service::alter_partitions, link.qualified(partitions.front().dbName),
                   partitions.front().tableName, partitions);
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

}  // namespace skep
