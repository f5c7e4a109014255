#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/settings.h"
#include "warehouse/data_volume.h"
#include "warehouse/hdfs_clusters.h"

namespace skep {

/// Reached as the `ActingUser`. Each user has a directory in the trash that no other can enter.
std::unique_ptr<DataVolume> open_hdfs_volume(const Settings& settings, const HdfsCluster& cluster);

/// Whose part of a trash on HDFS a path is in, as for `ActingUser`.
std::optional<std::string> trash_owner(const std::string& path);

}  // namespace skep
