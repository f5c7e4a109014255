#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "query/engine/engine.h"
#include "query/engine/handles.h"

namespace skep::query {

/// DuckDB's own instance, in memory. Thread-safe.
class Engine::Database {
 public:
  explicit Database(const QuerySettings& settings);

  [[nodiscard]] DuckConnection connect() const;

  /// The name in DuckDB of the function that runs such kernels, which its first use defines.
  std::string kernel_function(std::string_view hive_name, const Type& result, bool is_volatile);

 private:
  /// Only its owner may look into it, since spilled rows are the tables' own.
  class SpillDirectory {
   public:
    explicit SpillDirectory(const std::string& parent);
    SpillDirectory(const SpillDirectory&) = delete;
    SpillDirectory& operator=(const SpillDirectory&) = delete;
    ~SpillDirectory();

    [[nodiscard]] const std::string& path() const { return path_; }

   private:
    std::string path_;
  };

  SpillDirectory spill_;
  Owned<duckdb_database, duckdb_close> database_;
  std::mutex mutex_;
  DuckConnection definer_;
  std::map<std::string, std::string> functions_;
};

}  // namespace skep::query
