#include "rpc/partition_specs.h"

#include <map>

#include "catalog/definitions.h"
#include "model/encoding.h"
#include "model/location.h"

namespace skep::rpc {

namespace {

hms::PartitionSpec blank_spec(const TableName& table) {
  hms::PartitionSpec spec;
  spec.__set_catName(table.database.catalog);
  spec.dbName = table.database.name;
  spec.tableName = table.name;
  return spec;
}

}  // namespace

hms::PartitionSpec empty_list_spec(const TableName& table) {
  hms::PartitionSpec spec = blank_spec(table);
  spec.__isset.partitionList = true;
  return spec;
}

std::vector<hms::PartitionSpec> to_specs(const hms::Table& table,
                                         std::vector<hms::Partition> partitions) {
  const std::string& root = table.sd.location;
  const hms::PartitionSpec blank = blank_spec(catalog::name_of(table));
  std::vector<hms::PartitionSpec> specs;
  std::map<std::string, size_t> by_descriptor;
  hms::PartitionSpec others = blank;
  for (hms::Partition& partition : partitions) {
    if (!is_within(root, partition.sd.location)) {
      others.__isset.partitionList = true;
      others.partitionList.partitions.push_back(std::move(partition));
      continue;
    }
    hms::PartitionWithoutSD own;
    own.values = std::move(partition.values);
    own.createTime = partition.createTime;
    own.lastAccessTime = partition.lastAccessTime;
    own.__set_relativePath(partition.sd.location.substr(root.size()));
    own.parameters = std::move(partition.parameters);
    partition.sd.location = root;
    const auto [position, is_new] = by_descriptor.emplace(encode(partition.sd), specs.size());
    if (is_new) {
      hms::PartitionSpec& spec = specs.emplace_back(blank);
      spec.__set_rootPath(root);
      spec.__isset.sharedSDPartitionSpec = true;
      spec.sharedSDPartitionSpec.sd = std::move(partition.sd);
    }
    specs[position->second].sharedSDPartitionSpec.partitions.push_back(std::move(own));
  }
  if (others.__isset.partitionList) specs.push_back(std::move(others));
  return specs;
}

std::vector<hms::Partition> from_specs(std::vector<hms::PartitionSpec> specs) {
  std::vector<hms::Partition> partitions;
  for (hms::PartitionSpec& spec : specs) {
    std::ranges::move(spec.partitionList.partitions, std::back_inserter(partitions));
    if (spec.__isset.partitionList) continue;
    for (hms::PartitionWithoutSD& own : spec.sharedSDPartitionSpec.partitions) {
      hms::Partition& partition = partitions.emplace_back();
      if (spec.__isset.catName) partition.__set_catName(spec.catName);
      partition.dbName = spec.dbName;
      partition.tableName = spec.tableName;
      partition.values = std::move(own.values);
      partition.lastAccessTime = own.lastAccessTime;
      partition.parameters = std::move(own.parameters);
      partition.__set_sd(spec.sharedSDPartitionSpec.sd);
      // Hive joins the two as Java does, and its tests expect the result.
      partition.sd.location += own.__isset.relativePath ? own.relativePath : "null";
    }
  }
  return partitions;
}

}  // namespace skep::rpc
