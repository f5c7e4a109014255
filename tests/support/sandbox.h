#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace skep::test {

/// A temporary directory, removed with this object. Paths given to it are relative to it.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& relative = "") const;
  /// `file:/...`
  [[nodiscard]] std::string location(const std::string& relative) const;
  [[nodiscard]] std::string store() const { return "sqlite:" + path("store/catalog.db").string(); }

  /// Makes the directories above it too.
  void write(const std::string& file, const std::string& contents = "data") const;
  [[nodiscard]] bool has(const std::string& relative) const;

  /// The files under a directory, sorted; none if it does not exist.
  [[nodiscard]] std::vector<std::string> files(const std::string& directory) const;

 private:
  std::filesystem::path root_;
};

/// Empty if there is no such file.
std::string read_file(const std::filesystem::path& file);

}  // namespace skep::test
