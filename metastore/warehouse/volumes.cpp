#include "warehouse/volumes.h"

#include <absl/strings/match.h>

#include <algorithm>

#include "base/error.h"
#include "warehouse/buckets.h"
#include "warehouse/hdfs_volume.h"
#include "warehouse/local_volume.h"
#include "warehouse/object_volume.h"

namespace skep {
namespace {

/// Clients may name any number of buckets, and each has threads and connections.
constexpr size_t kMostOpen = 64;

void check_hdfs_location(const Location& location) {
  if (absl::StrContains(location.authority, '@') || !location.path.starts_with('/'))
    fail(ErrorKind::kFailed,
         "A location on 'hdfs' must have the form hdfs://name/path, with no user");
  // It holds a second name for every directory, under which sharing would go unseen.
  if (is_within("/.reserved", location.path))
    fail(ErrorKind::kFailed, "A location may not be in HDFS's /.reserved");
}

}  // namespace

bool is_local(const Location& location) {
  return location.scheme == "file" && location.path.starts_with('/') &&
         (location.authority.empty() || location.authority == "localhost");
}

bool is_hidden(const FileSystem::Entry& entry) {
  return entry.name.starts_with('.') || entry.name.starts_with('_');
}

void Volumes::Opened::rethrow(std::string_view action, std::string_view location,
                              std::string_view target) const {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    fail(ErrorKind::kFailed, "cannot ", action, " ", location, target.empty() ? "" : " to ", target,
         ": ", without_secrets(error.what(), secrets));
  }
}

Volumes::Volumes(const Settings& settings, std::shared_ptr<FileSystem> stand_in)
    : settings_(settings),
      default_(Location::parse(settings.default_file_system)),
      clusters_(hdfs_clusters(settings)),
      local_(std::make_shared<Opened>(open_local_volume(std::move(stand_in)))) {}

void Volumes::complete(Location& location) const {
  if (location.scheme.empty()) location.scheme = default_.scheme;
  if (location.authority.empty() && location.scheme == default_.scheme)
    location.authority = default_.authority;
}

void Volumes::check_form(const Location& location) {
  if (is_local(location)) return;
  if (location.scheme == "hdfs") {
    check_hdfs_location(location);
  } else if (is_on_object_store(location)) {
    check_bucket_location(location);
  } else {
    fail(ErrorKind::kUnsupported, "Locations on '", location.scheme,
         "' are not supported; Skep reaches file:/, hdfs://, s3://, s3a://, gs:// and abfs[s]://");
  }
}

const HdfsCluster* Volumes::find_cluster(const std::string& root) const {
  const auto found = std::ranges::find_if(clusters_, [&](const HdfsCluster& cluster) {
    return std::ranges::count(cluster.roots, root) > 0;
  });
  return found == clusters_.end() ? nullptr : &*found;
}

std::string Volumes::root_of(Location location) const {
  complete(location);
  const std::string root = location.canonical_root();
  const HdfsCluster* cluster = find_cluster(root);
  return cluster == nullptr ? root : cluster->roots.front();
}

std::shared_ptr<Volumes::Opened> Volumes::open(const Location& location) {
  if (is_local(location)) return local_;
  check_form(location);
  const std::string root = root_of(location);
  if (const std::scoped_lock lock(mutex_); remote_.contains(root)) return remote_.at(root);
  // Opening and closing may both wait for the network.
  const std::shared_ptr<Opened> opened = open_remote(location, root);
  decltype(remote_) closing;
  const std::scoped_lock lock(mutex_);
  if (remote_.size() >= kMostOpen) closing.swap(remote_);
  return remote_.try_emplace(root, opened).first->second;
}

std::shared_ptr<Volumes::Opened> Volumes::open_remote(const Location& location,
                                                      const std::string& root) const {
  const HdfsCluster* cluster = find_cluster(root);
  if (location.scheme == "hdfs" && cluster == nullptr) {
    fail(ErrorKind::kUnsupported, "Skep is not set up for that HDFS; name it in fs.defaultFS or ",
         "dfs.nameservices");
  }
  const Bucket bucket = cluster == nullptr ? describe_bucket(settings_, location) : Bucket();
  try {
    return std::make_shared<Opened>(
        cluster == nullptr ? open_object_volume(bucket) : open_hdfs_volume(settings_, *cluster),
        bucket.secrets);
  } catch (const std::exception& error) {
    fail(ErrorKind::kFailed, "cannot reach ", root, ": ",
         without_secrets(error.what(), bucket.secrets));
  }
}

}  // namespace skep
