#pragma once

#include <skep/hms/partitions_types.h>

#include <vector>
#include "model/names.h"

// PartitionSpec: the form of a partition list that HCatalog uses, with shared descriptors sent
// once.
namespace skep::rpc {

/// The kind of spec that lists whole partitions, with none yet.
hms::PartitionSpec empty_list_spec(const TableName& table);

/// One spec for each descriptor shared under the table's location, then one for all others.
std::vector<hms::PartitionSpec> to_specs(const hms::Table& table,
                                         std::vector<hms::Partition> partitions);

std::vector<hms::Partition> from_specs(std::vector<hms::PartitionSpec> specs);

}  // namespace skep::rpc
