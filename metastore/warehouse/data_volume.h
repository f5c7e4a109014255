#pragma once

#include <memory>
#include <vector>

#include "warehouse/streams.h"
#include "warehouse/volume.h"

namespace skep {

/// A volume as queries see it. The catalog has no use for what is in the files.
class DataVolume : public Volume {
 public:
  /// In no order. None if the directory is missing.
  virtual std::vector<Entry> entries(const std::string& directory) = 0;
  /// The files at any depth, named by their relative paths, but for those that `ignores` or that
  /// are in a directory that it does. In no order.
  virtual std::vector<Entry> files_under(const std::string& directory, EntryTest ignores) = 0;

  virtual std::int64_t size_of(const std::string& file) = 0;

  /// `size` is what a listing said. The volume must outlive both kinds of file.
  virtual std::unique_ptr<InputFile> open(const std::string& file, std::int64_t size) = 0;
  virtual std::unique_ptr<OutputFile> create(const std::string& file) = 0;

  /// To a place that does not exist, though its parent may not either.
  virtual void move_file(const std::string& source, const std::string& target,
                         std::int64_t size) = 0;
};

}  // namespace skep
