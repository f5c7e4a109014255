#pragma once

#include <filesystem>
#include <string>

#include "base/file_descriptor.h"

namespace skep::query {

/// A name for the directory that DuckDB makes when it first spills. Spilled rows are the tables'
/// own, so it lies in one that only this user may enter, which all the user's processes share.
class SpillPlace {
 public:
  /// Also removes what killed processes spilled. An empty `parent` is the temporary directory.
  explicit SpillPlace(const std::string& parent);
  SpillPlace(const SpillPlace&) = delete;
  SpillPlace& operator=(const SpillPlace&) = delete;
  ~SpillPlace();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void remove_abandoned() const;

  std::filesystem::path path_;
  bool shares_home_ = true;
  FileDescriptor home_{-1};
  /// A place's name is a number, and its process locks that byte of this file while it lives.
  FileDescriptor claims_{-1};
};

}  // namespace skep::query
