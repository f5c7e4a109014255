#pragma once

#include <string>
#include <vector>

#include "base/settings.h"

namespace skep {

/// One HDFS name space.
struct HdfsCluster {
  struct NameNode {
    std::string host;
    std::string url;  ///< Of its web server.
  };

  /// The canonical roots by which locations name it, the usual one first.
  std::vector<std::string> roots;
  std::vector<NameNode> name_nodes;
};

/// Those that the site files, `fs.defaultFS` or the warehouse name. Skep reaches no other, so that
/// a client cannot send it, with its Kerberos tickets, to a host of the client's choosing.
std::vector<HdfsCluster> hdfs_clusters(const Settings& settings);

}  // namespace skep
