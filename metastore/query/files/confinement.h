#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "warehouse/local_paths.h"

namespace skep::query {

/// How the directories of sessions' temporary tables start, in the temporary directory. The name is
/// hidden, so that no pattern or listing leads another session there.
inline constexpr std::string_view kTemporaryTablesPrefix = ".skep-tables-";

/// Nothing unless the store is SQLite's.
std::optional<std::string> store_file(const Settings& settings);

/// The part of the local disk that the clients of HiveServer2 may use. Thread-safe. Paths are
/// absolute and normalised, and are judged by where their symbolic links lead.
class Confinement {
 public:
  /// Throws if a root is not an absolute local path.
  Confinement(const Settings& settings, const std::string& warehouse);

  /// Whether it lies in a root, and is none of the server's own files.
  [[nodiscard]] bool allows(const std::string& path, local::LinkResolver& links) const;
  /// Throws `kForbidden` unless it `allows` it.
  void check(const std::string& path, local::LinkResolver& links) const;
  /// The same, for a directory that may be read, moved or cleared with all that is in it.
  void check_whole(const std::string& path, local::LinkResolver& links) const;
  /// The same, for one that a statement names: those that Skep makes for itself are refused too.
  void check_named(const std::string& path) const;

 private:
  void add_root(const std::string& location);
  void reserve(const std::string& path);
  void reserve_settings(const Settings& settings);
  [[nodiscard]] bool is_in_root(std::string_view path) const;
  [[nodiscard]] bool is_reserved(std::string_view path) const;

  // All are in each spelling that links give them.
  std::vector<std::string> roots_;
  std::vector<std::string> temporary_tables_;  ///< How those paths start.
  std::vector<std::string> reserved_;          ///< Likewise, since a store has files beside it.
};

}  // namespace skep::query
