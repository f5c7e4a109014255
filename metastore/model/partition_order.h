#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <string_view>
#include <vector>

namespace skep {

/// Sorts partition names for SHOW PARTITIONS ... ORDER BY. `order` is positions of keys and their
/// directions, such as `1,0:-+`. Values compare by their key's type, with the default partition
/// last. Ties keep their order.
void order_partition_names(const std::vector<hms::FieldSchema>& keys, std::string_view order,
                           std::vector<std::string>& names);

}  // namespace skep
