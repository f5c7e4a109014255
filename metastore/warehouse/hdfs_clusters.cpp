#include "warehouse/hdfs_clusters.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "model/location.h"

namespace skep {
namespace {

std::vector<std::string> items(const std::string& list) {
  return absl::StrSplit(list, absl::ByAnyChar(", \t\r\n"), absl::SkipEmpty());
}

std::string host_of(const std::string& address) {
  return address.ends_with(']') ? address : address.substr(0, address.rfind(':'));
}

std::string root_of(const std::string& authority) {
  return Location{"hdfs", authority}.canonical_root();
}

/// `suffix` ends this name node's keys.
void add_name_node(const KeyFamily& keys, const std::string& suffix, const std::string& rpc_address,
                   HdfsCluster& cluster) {
  const bool is_secure = absl::EqualsIgnoreCase(keys.value("dfs.http.policy"), "HTTPS_ONLY");
  const std::string scheme = is_secure ? "https" : "http";
  const std::string key = absl::StrCat("dfs.namenode.", scheme, "-address");
  std::string address = keys.value(key + suffix);
  if (address.empty()) address = keys.value(key);
  if (address.empty()) address = is_secure ? "0.0.0.0:9871" : "0.0.0.0:9870";
  std::string host = host_of(address);
  const std::string port = address.substr(host.size());
  if (host == "0.0.0.0") host = host_of(rpc_address);
  cluster.name_nodes.push_back({host, absl::StrCat(scheme, "://", host, port)});
  if (!rpc_address.empty()) cluster.roots.push_back(root_of(rpc_address));
}

HdfsCluster name_service(const KeyFamily& keys, const std::string& name) {
  HdfsCluster cluster{.roots = {root_of(name)}};
  std::vector<std::string> suffixes;
  for (const std::string& node : items(keys.value("dfs.ha.namenodes." + name)))
    suffixes.push_back(absl::StrCat(".", name, ".", node));
  if (suffixes.empty()) suffixes.push_back("." + name);
  for (const std::string& suffix : suffixes)
    add_name_node(keys, suffix, keys.value("dfs.namenode.rpc-address" + suffix), cluster);
  return cluster;
}

}  // namespace

std::vector<HdfsCluster> hdfs_clusters(const Settings& settings) {
  std::vector<HdfsCluster> clusters;
  for (const std::string& name : items(settings.hdfs_keys.value("dfs.nameservices")))
    clusters.push_back(name_service(settings.hdfs_keys, name));

  const auto is_known = [&](const Location& location) {
    return std::ranges::any_of(clusters, [&](const HdfsCluster& cluster) {
      return std::ranges::count(cluster.roots, location.canonical_root()) > 0;
    });
  };
  // The keys without a suffix describe one name node, so there can be only one such. Taking a
  // second for it would move files on the wrong cluster.
  for (const std::string& named :
       {settings.default_file_system, settings.warehouse, settings.external_warehouse}) {
    const Location location = Location::parse(named);
    if (location.scheme != "hdfs" || location.authority.empty() || is_known(location)) continue;
    add_name_node(settings.hdfs_keys, "", location.authority, clusters.emplace_back());
    break;
  }
  return clusters;
}

}  // namespace skep
