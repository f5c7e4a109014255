#pragma once

#include <string>
#include <string_view>

namespace skep::query {

/// A new directory in the temporary one, for its owner alone. It goes with this object.
class ScratchDirectory {
 public:
  /// Its name starts with `prefix`. `purpose` is for the error.
  ScratchDirectory(std::string_view prefix, std::string_view purpose);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace skep::query
