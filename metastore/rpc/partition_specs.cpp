#include "rpc/partition_specs.h"

#include <map>

#include "model/encoding.h"
#include "model/location.h"

namespace skep::rpc {

std::vector<hms::PartitionSpec> to_specs(const hms::Table& table,
                                         std::vector<hms::Partition> partitions) {
  const std::string& root = table.sd.location;
  hms::PartitionSpec blank;
  blank.__set_catName(table.catName);
  blank.dbName = table.dbName;
  blank.tableName = table.tableName;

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
    for (hms::PartitionWithoutSD& own : spec.sharedSDPartitionSpec.partitions) {
      hms::Partition& partition = partitions.emplace_back();
      if (spec.__isset.catName) partition.__set_catName(spec.catName);
      partition.dbName = spec.dbName;
      partition.tableName = spec.tableName;
      partition.values = std::move(own.values);
      partition.lastAccessTime = own.lastAccessTime;
      partition.parameters = std::move(own.parameters);
      partition.__set_sd(spec.sharedSDPartitionSpec.sd);
      // Without a path of its own it goes to its default place, not to the root that all share.
      partition.sd.location =
          own.__isset.relativePath ? partition.sd.location + own.relativePath : "";
    }
  }
  return partitions;
}

}  // namespace skep::rpc
