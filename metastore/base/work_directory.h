#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace skep {

/// A hidden directory for its owner alone. It goes with this object, or with the process if that is
/// interrupted or terminated. A process may have one at a time.
class WorkDirectory {
 public:
  /// `names` are all the files that it may come to hold.
  WorkDirectory(const std::filesystem::path& parent, const std::vector<std::string>& names);
  WorkDirectory(const WorkDirectory&) = delete;
  WorkDirectory& operator=(const WorkDirectory&) = delete;
  ~WorkDirectory();

  [[nodiscard]] std::string file(const std::string& name) const { return path_ + "/" + name; }

 private:
  static void on_signal(int number);
  /// Safe in a signal handler.
  void remove() const;

  std::string path_;
  std::vector<std::string> files_;
};

}  // namespace skep
