#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/settings.h"
#include "model/location.h"
#include "warehouse/data_volume.h"
#include "warehouse/hdfs_clusters.h"

namespace skep {

bool is_local(const Location& location);

bool is_hidden(const FileSystem::Entry& entry);

/// Finds the volume that a location is on, and opens each at its first use. Thread-safe.
class Volumes {
 public:
  struct Opened {
    /// In a `catch`: throws an `Error` that says what was being done, and shows no secret.
    [[noreturn]] void rethrow(std::string_view action, std::string_view location,
                              std::string_view target = "") const;

    std::unique_ptr<DataVolume> volume;
    std::vector<std::string> secrets;  ///< Its errors may hold them.
    /// Until then, what a call can do without is not asked of it.
    std::atomic<std::chrono::steady_clock::time_point> silent_until;
  };

  Volumes(const Settings& settings, std::shared_ptr<FileSystem> stand_in);

  /// Gives a location that lacks them the scheme and the authority of `fs.defaultFS`.
  void complete(Location& location) const;

  /// Throws unless it is of a kind and a form that Skep can reach. The error shows no authority of
  /// a remote one, which may hold a key.
  static void check_form(const Location& location);

  /// The canonical root of its volume, the same under each of a cluster's names.
  [[nodiscard]] std::string root_of(Location location) const;

  /// Throws `Error` if Skep is not set up to reach it.
  std::shared_ptr<Opened> open(const Location& location);

 private:
  [[nodiscard]] const HdfsCluster* find_cluster(const std::string& root) const;
  [[nodiscard]] std::shared_ptr<Opened> open_remote(const Location& location,
                                                    const std::string& root) const;

  Settings settings_;
  Location default_;
  std::vector<HdfsCluster> clusters_;
  std::shared_ptr<Opened> local_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Opened>> remote_;
};

}  // namespace skep
