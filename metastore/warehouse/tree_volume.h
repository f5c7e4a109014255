#pragma once

#include <vector>

#include "warehouse/data_volume.h"

namespace skep {

/// A volume with real directories, which move by being renamed.
class TreeVolume : public DataVolume {
 public:
  std::optional<FileCount> count(const std::string& path, EntryTest ignores, size_t most) final;
  void move(const std::string& source, const std::string& target,
            const Checkpoint& checkpoint) final;
  void try_move(const std::string& source, const std::string& target, bool keeps_source,
                const Checkpoint& checkpoint) final;
  void undo_move(const std::string& source, const std::string& target,
                 const Checkpoint& checkpoint) final;
  void remove_if_no_files(const std::string& path) final;
  std::vector<Entry> entries(const std::string& directory) final;
  std::vector<Entry> files_under(const std::string& directory, EntryTest ignores) final;
  void move_file(const std::string& source, const std::string& target, std::int64_t size) final;

 protected:
  explicit TreeVolume(size_t renames_at_once) : renames_at_once_(renames_at_once) {}

  /// None if it is missing, and nothing if there are more than `most`.
  virtual std::optional<std::vector<Entry>> list(const std::string& directory, size_t most) = 0;
  /// To a place that does not exist, though its parent may not either.
  virtual void rename(const std::string& source, const std::string& target) = 0;
  /// Not a link to one.
  virtual bool is_real_directory(const std::string& path) {
    return type_of(path) == Type::kDirectory;
  }

  static std::string parent_of(const std::string& path);

 private:
  bool add_up(const std::string& path, EntryTest ignores, FileCount& total, size_t& room);
  void move_contents(const std::string& source, const std::string& target,
                     const Checkpoint& checkpoint);

  size_t renames_at_once_;
};

}  // namespace skep
