#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "warehouse/file_system.h"
#include "warehouse/streams.h"

namespace skep {
class Warehouse;
}  // namespace skep

namespace skep::query {

// Those from `Files` name themselves in their errors.
using skep::InputFile;
using skep::OutputFile;

struct DataFile {
  bool operator==(const DataFile&) const = default;

  std::string location;
  std::int64_t size = 0;
};

std::int64_t total_size(std::span<const DataFile> files);

/// What follows the last `/`.
std::string base_name(const std::string& location);

/// The files of tables, on any storage that the metastore can reach. Thread-safe. Locations are as
/// the catalog stores them.
class Files {
 public:
  /// With `is_confined`, for HiveServer2, whatever goes outside the `Confinement` throws.
  explicit Files(const Settings& settings, bool is_confined = false);
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  ~Files();

  [[nodiscard]] bool is_confined() const;
  /// Whether statements may use that file, or look into and add to that directory.
  [[nodiscard]] bool allows(const std::string& location) const;
  /// Throws `kForbidden` unless they may use it with all that it holds.
  void check_allowed(const std::string& location) const;
  /// Qualifies a location that a statement names, and throws if it may not name it.
  [[nodiscard]] std::string admit(std::string_view text) const;

  /// What a user typed, as the catalog would store it.
  [[nodiscard]] std::string qualify(std::string_view text) const;
  /// Nothing unless it is on the local disk.
  [[nodiscard]] static std::optional<std::string> local_path(std::string_view location);

  /// The files under a directory at any depth, or the file itself, in order of name. Those with a
  /// name that starts with `.` or `_`, or under such a name, are left out. None if it is missing.
  [[nodiscard]] std::vector<DataFile> data_files(const std::string& location) const;
  /// The names of the directories in one, but for hidden ones, in order.
  [[nodiscard]] std::vector<std::string> subdirectories(const std::string& location) const;

  /// All that is directly in a directory, in order of name. None if it is missing.
  [[nodiscard]] std::vector<FileSystem::Entry> entries(const std::string& location) const;
  [[nodiscard]] FileSystem::Type type_of(const std::string& location) const;

  [[nodiscard]] std::shared_ptr<InputFile> open(const DataFile& file) const;
  /// In a directory that exists.
  [[nodiscard]] std::unique_ptr<OutputFile> create(const std::string& location) const;

  /// With its parents.
  void create_directory(const std::string& location) const;
  /// With everything in it, and not to the trash.
  void remove(const std::string& location) const;
  /// To a place on the same volume that does not exist, though its parent may not either.
  void move(const DataFile& file, const std::string& target) const;

  /// From any storage to any other. Returns the size of the copy.
  [[nodiscard]] std::int64_t copy(const DataFile& file, const std::string& target) const;

  /// For work on whole directories, which must have passed `check_allowed`.
  [[nodiscard]] const Warehouse& warehouse() const;

 private:
  class Storage;

  std::unique_ptr<Storage> storage_;
};

}  // namespace skep::query
