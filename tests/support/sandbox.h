#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace skep::test {

enum class Backend : std::uint8_t { kSqlite, kPostgresql, kMysql };

/// What SKEP_TEST_STORE names: `postgresql`, `mysql`, or by default `sqlite`.
Backend chosen_backend();

/// A temporary directory and an empty store, removed with this object. Paths given to it are
/// relative to it.
class Sandbox {
 public:
  explicit Sandbox(Backend backend = chosen_backend());
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& relative = "") const;
  /// `file:/...`
  [[nodiscard]] std::string location(const std::string& relative) const;

  [[nodiscard]] Backend backend() const { return backend_; }
  /// Its URL.
  [[nodiscard]] std::string store() const;
  /// The name of its database on a server, which the first call creates.
  [[nodiscard]] const std::string& database() const;

  /// Makes the directories above it too.
  void write(const std::string& file, const std::string& contents = "data") const;
  [[nodiscard]] bool has(const std::string& relative) const;

  /// The files under a directory, sorted; none if it does not exist.
  [[nodiscard]] std::vector<std::string> files(const std::string& directory) const;

 private:
  Backend backend_;
  std::filesystem::path root_;
  mutable std::string database_;
};

/// Empty if there is no such file.
std::string read_file(const std::filesystem::path& file);

/// A hive-site.xml, as untidy as people save them.
std::string site_file(const std::map<std::string, std::string>& properties);

}  // namespace skep::test
