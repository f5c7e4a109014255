#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "warehouse/file_system.h"
#include "warehouse/local_paths.h"

namespace skep {

/// A location, and the canonical names by which to tell whether another is the same place.
struct Directory {
  std::string location;
  /// The first is the location's own, and each symbolic link on its way adds one.
  std::vector<std::string> identities;
};

/// Finds the identities of the locations of one operation. It reads storage.
class DirectoryResolver {
 public:
  /// An empty location has none.
  Directory resolve(const std::string& location);

 private:
  local::LinkResolver links_;
};

struct FileCount {
  std::int64_t files = 0;
  std::int64_t bytes = 0;
};

/// The directories that tables live in. It knows nothing of who uses them. Thread-safe.
///
/// Every method but `qualify` takes qualified locations, may wait for storage and throws `Error`
/// when storage fails. A name that starts with `.` or `_` is hidden, with everything under it.
class Warehouse {
 public:
  /// A directory with more entries than this is not listed: the call would take too long.
  static constexpr size_t kMaxListedEntries = 10'000;
  static constexpr size_t kMaxLocationBytes = 4'095;

  /// `stand_in` replaces the real file system, unless it is null.
  explicit Warehouse(const Settings& settings, std::shared_ptr<FileSystem> stand_in = nullptr);

  [[nodiscard]] const std::string& root() const { return root_; }

  /// Throws if it cannot be made or written to.
  void create_root() const;

  /// A client's location as it is stored. Throws if Skep cannot reach such a place.
  [[nodiscard]] std::string qualify(std::string_view text) const;

  /// False for an imported location on another file system. The other methods throw for those.
  [[nodiscard]] static bool can_reach(std::string_view location);

  [[nodiscard]] bool exists(const std::string& location) const;

  /// Throws if it is no plain file, or is longer than `most` bytes.
  [[nodiscard]] std::string read_file(const std::string& location, size_t most) const;

  /// Makes it and its parents. Returns false if it was there.
  bool create_directory(const std::string& location) const;

  /// The visible files under a directory. Nothing if it cannot be listed.
  [[nodiscard]] std::optional<FileCount> count_files(const std::string& location) const;

  /// False only when it is certain that there is no file under it.
  [[nodiscard]] bool may_hold_files(const std::string& location) const;

  /// The same, but for what jobs leave lying about: hidden files, and their staging directories.
  /// Another hidden directory can be a table's, such as `_raw`.
  [[nodiscard]] bool may_hold_data(const std::string& location) const;

  [[nodiscard]] static bool is_relative_link(const std::string& location);

  /// Whether this process has the right to move or remove it.
  [[nodiscard]] bool is_removable(const std::string& location) const;

  /// Safe to repeat: it does nothing if `source` is gone. If `target` exists, the contents move
  /// into it. It never replaces a file.
  void move(const std::string& source, const std::string& target) const;

  /// The same, but `source` stays, empty.
  void move_contents(const std::string& source, const std::string& target) const;

  /// With everything in it. A symbolic link is removed, not followed.
  void remove(const std::string& location) const;

  /// Removes it if there are only directories under it.
  void remove_if_no_files(const std::string& location) const;

  /// Removes the parents of `location` that are empty, up to but not including `top`.
  static void remove_empty_parents(const std::string& location, const std::string& top);

  /// Makes moves into or out of this directory durable.
  static void sync(const std::string& location);

  /// The places that could be the trash for `directory`, the best first.
  [[nodiscard]] std::vector<std::string> trash_candidates(const Directory& directory) const;

  /// Creates a trash. False if it cannot be had.
  static bool prepare_trash(const std::string& trash);

 private:
  [[nodiscard]] FileSystem& files() const;

  std::shared_ptr<FileSystem> stand_in_;
  std::string default_file_system_;
  std::string root_;
};

}  // namespace skep
