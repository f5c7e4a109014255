#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "warehouse/file_system.h"

namespace skep {

inline constexpr std::string_view kTrashName = ".skep-trash";

struct FileCount {
  std::int64_t files = 0;
  std::int64_t bytes = 0;
};

/// Called, perhaps on several threads, between the steps of a long move. It throws `Error` to end
/// the move where it is.
using Checkpoint = std::function<void()>;

/// The local disk, one HDFS or one bucket. `Warehouse` has the contracts of what has none here.
/// Paths are absolute and normalised. Thread-safe. A failure throws `std::runtime_error`, with the
/// cause alone as its text.
class Volume {
 public:
  using Type = FileSystem::Type;
  using Entry = FileSystem::Entry;
  using EntryTest = bool (*)(const Entry&);

  virtual ~Volume() = default;

  virtual Type type_of(const std::string& path) = 0;
  virtual bool exists(const std::string& path) { return type_of(path) != Type::kMissing; }
  virtual std::string read(const std::string& file, size_t most) = 0;
  virtual void create_directory(const std::string& path) = 0;

  /// The files under a directory but for those that `ignores`, or that are in a directory that it
  /// does. Nothing if there are more than `most` entries.
  virtual std::optional<FileCount> count(const std::string& path, EntryTest ignores,
                                         size_t most) = 0;

  virtual bool is_removable(const std::string& path) = 0;
  virtual void move(const std::string& source, const std::string& target,
                    const Checkpoint& checkpoint) = 0;
  virtual void try_move(const std::string& source, const std::string& target, bool keeps_source,
                        const Checkpoint& checkpoint) = 0;
  virtual void undo_move(const std::string& source, const std::string& target,
                         const Checkpoint& checkpoint) = 0;
  virtual void remove(const std::string& path) = 0;
  virtual void remove_if_no_files(const std::string& path) = 0;
  /// False unless it can be done at one stroke, so that a file being written there is never lost.
  virtual bool remove_if_empty(const std::string& directory) = 0;

  /// Makes the trash at `path`, and returns where in it the acting user's files go.
  virtual std::optional<std::string> prepare_trash(const std::string& path) = 0;
};

}  // namespace skep
