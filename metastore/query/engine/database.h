#pragma once

#include <map>
#include <mutex>
#include <string>

#include "query/engine/engine.h"
#include "query/engine/handles.h"
#include "query/engine/spill.h"

namespace skep::query {

/// DuckDB's own instance, in memory. Thread-safe.
class Engine::Database {
 public:
  explicit Database(const QuerySettings& settings);

  [[nodiscard]] DuckConnection connect() const;

  /// The name in DuckDB of the function that runs such kernels, which its first use defines.
  std::string kernel_function(std::string_view hive_name, const Type& result, bool is_volatile);

 private:
  SpillPlace spill_;
  Owned<duckdb_database, duckdb_close> database_;
  std::mutex mutex_;
  DuckConnection definer_;
  std::map<std::string, std::string> functions_;
};

}  // namespace skep::query
