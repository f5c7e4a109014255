#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "warehouse/local_paths.h"
#include "warehouse/volume.h"

namespace skep {

class Volumes;
class Warehouse;

/// A location, and the canonical names by which to tell whether another is the same place.
struct Directory {
  std::string location;
  /// The first is the location's own. Each symbolic link on its way adds one, and so does a name
  /// for an HDFS cluster that is not its usual one.
  std::vector<std::string> identities;
};

/// Finds the identities of the locations of one operation. It reads the local disk.
class DirectoryResolver {
 public:
  /// Without a warehouse it does not know that a name node and its name service are one.
  DirectoryResolver() = default;
  explicit DirectoryResolver(const Warehouse& warehouse) : warehouse_(&warehouse) {}

  /// An empty location has none.
  Directory resolve(const std::string& location);

 private:
  const Warehouse* warehouse_ = nullptr;
  local::LinkResolver links_;
};

bool is_in_trash(std::string_view location);

/// Throws if it is in a trash, under any of its identities.
void refuse_if_in_trash(const Directory& directory);

/// The directories that tables live in. It knows nothing of who uses them. Thread-safe.
///
/// Every method but `qualify` takes qualified locations. Those that are not static may wait for
/// storage, which they reach as the `ActingUser`, and throw `Error` when it fails. A name that
/// starts with `.` or `_` is hidden, with everything under it.
class Warehouse {
 public:
  /// A directory with more entries than this is not listed: the call would take too long.
  static constexpr size_t kMaxListedEntries = 10'000;
  static constexpr size_t kMaxLocationBytes = 4'095;

  /// `stand_in` replaces the local file system, unless it is null.
  explicit Warehouse(const Settings& settings, std::shared_ptr<FileSystem> stand_in = nullptr);

  [[nodiscard]] const std::string& root() const { return root_; }

  /// Throws if it cannot be made or written to. A remote one is left until something is put in it,
  /// so that a start does not depend on storage.
  void create_root() const;

  /// A client's location as it is stored: with its path normalised, and its scheme and authority as
  /// they were spelled. Throws if Skep can reach no place of that form. It touches no storage.
  [[nodiscard]] std::string qualify(std::string_view text) const;

  /// The same for all spellings of a place, but for symbolic links. It touches no storage.
  [[nodiscard]] std::string usual_name(std::string_view location) const;

  /// False for a location on storage that Skep is not set up for. The other methods throw for
  /// those.
  [[nodiscard]] bool can_reach(std::string_view location) const;

  [[nodiscard]] static bool is_remote(std::string_view location);

  /// Whether it is on an object store, where a move takes as long as its files are large.
  [[nodiscard]] static bool moves_by_copying(std::string_view location);

  /// After a failure: whether its storage is there, so that it meant it.
  [[nodiscard]] bool answers(const std::string& location) const;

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

  /// Whether both are on the local disk, on one HDFS or in one bucket, as a move needs.
  [[nodiscard]] bool is_one_volume(const std::string& location, const std::string& other) const;

  /// Whether there is the right to move or remove it, as far as can be told beforehand.
  [[nodiscard]] bool is_removable(const std::string& location) const;

  /// Safe to repeat: it does nothing if `source` is gone. If `target` exists, the contents move
  /// into it.
  void move(const std::string& source, const std::string& target,
            const Checkpoint& checkpoint) const;

  /// A move that may have to be undone, to a target that does not exist. With `keeps_source` only
  /// the contents move. Where moves are copies the source stays whole, and undoing the opposite
  /// move clears it.
  void try_move(const std::string& source, const std::string& target, bool keeps_source,
                const Checkpoint& checkpoint) const;

  /// Undoes as much of `try_move` as has happened. Safe to repeat.
  void undo_move(const std::string& source, const std::string& target,
                 const Checkpoint& checkpoint) const;

  /// With everything in it. A symbolic link is removed, not followed.
  void remove(const std::string& location) const;

  /// Removes it if there are only directories under it.
  void remove_if_no_files(const std::string& location) const;

  /// Removes the parents of `location` that are empty, up to but not including `top`.
  void remove_empty_parents(const std::string& location, const std::string& top) const;

  /// Makes moves into or out of this directory durable.
  static void sync(const std::string& location);

  /// The places that could be the trash for `directory`, the best first.
  [[nodiscard]] std::vector<std::string> trash_candidates(const Directory& directory) const;

  /// Creates a trash, and returns where in it the acting user's files go. Empty if it cannot be
  /// had.
  [[nodiscard]] std::string prepare_trash(const std::string& trash) const;

 private:
  [[nodiscard]] std::optional<FileCount> count(const std::string& location,
                                               Volume::EntryTest ignores) const;
  /// The path of `target`. Throws unless it is on the volume of `source`.
  [[nodiscard]] std::string path_on(const std::string& source, const std::string& target) const;

  std::shared_ptr<Volumes> volumes_;
  std::string root_;
};

}  // namespace skep
