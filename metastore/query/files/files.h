#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"

namespace skep::query {

/// Thread-safe. Its errors name it.
class InputFile {
 public:
  virtual ~InputFile() = default;

  /// Fills `buffer`, but for what lies past the end. Returns how many bytes it read.
  virtual size_t read_at(std::int64_t offset, std::span<char> buffer) = 0;
};

/// Not buffered. Its errors name it.
class OutputFile {
 public:
  virtual ~OutputFile() = default;

  virtual void write(std::string_view bytes) = 0;
  [[nodiscard]] virtual std::int64_t size() const = 0;
  /// The file is whole only after this.
  virtual void close() = 0;
};

struct DataFile {
  std::string location;
  std::int64_t size = 0;
};

/// The files of tables, on any storage that the metastore can reach. Thread-safe. Locations are as
/// the catalog stores them.
class Files {
 public:
  explicit Files(const Settings& settings);
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  ~Files();

  /// What a user typed, as the catalog would store it.
  [[nodiscard]] std::string qualify(std::string_view text) const;
  /// Nothing unless it is on the local disk.
  [[nodiscard]] static std::optional<std::string> local_path(std::string_view location);

  /// The files under a directory at any depth, or the file itself, in order of name. Those with a
  /// name that starts with `.` or `_`, or under such a name, are left out. None if it is missing.
  [[nodiscard]] std::vector<DataFile> data_files(const std::string& location) const;
  /// The names of the directories in one, but for hidden ones, in order.
  [[nodiscard]] std::vector<std::string> subdirectories(const std::string& location) const;

  [[nodiscard]] std::shared_ptr<InputFile> open(const DataFile& file) const;
  /// In a directory that exists.
  [[nodiscard]] std::unique_ptr<OutputFile> create(const std::string& location) const;

  /// With its parents.
  void create_directory(const std::string& location) const;
  /// With everything in it, and not to the trash.
  void remove(const std::string& location) const;

 private:
  class Storage;

  std::unique_ptr<Storage> storage_;
};

}  // namespace skep::query
