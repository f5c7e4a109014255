#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace skep {

/// The local disk. Thread-safe. A failure throws `std::runtime_error`, with the cause alone as its
/// text.
class FileSystem {
 public:
  enum class Type : std::uint8_t { kMissing, kFile, kDirectory };

  struct Entry {
    std::string name;
    Type type = Type::kMissing;
    std::int64_t size = 0;
  };

  virtual ~FileSystem() = default;

  virtual Type type_of(const std::string& path) = 0;
  virtual std::vector<Entry> list(const std::string& directory) = 0;
  /// Up to `most` bytes from its start.
  virtual std::string read(const std::string& file, size_t most) = 0;
  /// With its parents. Each new directory gets the mode and the group of the one above it.
  virtual void create_directory(const std::string& path) = 0;
  virtual void move(const std::string& source, const std::string& target) = 0;
  /// A file, or a directory with its contents.
  virtual void remove(const std::string& path) = 0;
};

}  // namespace skep
