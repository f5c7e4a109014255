#include "query/engine/database.h"

#include <absl/strings/ascii.h>

#include "query/engine/callbacks.h"
#include "query/engine/sql_text.h"

namespace skep::query {
namespace {

duckdb_database open_database(const QuerySettings& settings, const std::string& spill_directory) {
  std::map<std::string, std::string> options = {
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"temp_directory", spill_directory},
      // A file may be replaced between two statements within one tick of its clock.
      {"enable_external_file_cache", "false"},
      // Our parser has the limit. One of its levels is several of DuckDB's.
      {"max_expression_depth", "10000"}};
  if (settings.query_memory.count > 0)
    options["memory_limit"] = absl::StrCat(settings.query_memory.count, "B");
  if (settings.query_threads.most > 0)
    options["threads"] = absl::StrCat(settings.query_threads.most);

  duckdb_config created = nullptr;
  duckdb_create_config(&created);
  const Owned<duckdb_config, duckdb_destroy_config> config(created);
  for (const auto& [key, value] : options) {
    if (duckdb_set_config(config.get(), key.c_str(), value.c_str()) != DuckDBSuccess)
      fail(ErrorKind::kInvalidInput, "DuckDB refused ", value, " for its ", key);
  }
  duckdb_database database = nullptr;
  char* message = nullptr;
  if (duckdb_open_ext(nullptr, &database, config.get(), &message) != DuckDBSuccess) {
    const std::unique_ptr<char, decltype(&duckdb_free)> cause(message, duckdb_free);
    fail(ErrorKind::kFailed, "cannot start DuckDB: ", cause.get());
  }
  return database;
}

}  // namespace

Engine::Database::Database(const QuerySettings& settings)
    : spill_(settings.spill_directory.path),
      database_(open_database(settings, spill_.path())),
      definer_(connect()) {
  define_scan_function(definer_.get());
}

DuckConnection Engine::Database::connect() const {
  duckdb_connection connection = nullptr;
  if (duckdb_connect(database_.get(), &connection) != DuckDBSuccess)
    fail(ErrorKind::kFailed, "cannot connect to DuckDB");
  return DuckConnection(connection);
}

std::string Engine::Database::kernel_function(std::string_view hive_name, const Type& result,
                                              bool is_volatile) {
  const std::string key = absl::StrCat(hive_name, is_volatile ? "!" : " ", sql_type(result));
  const std::scoped_lock lock(mutex_);
  if (const auto found = functions_.find(key); found != functions_.end()) return found->second;
  std::string name(hive_name);  // Only for the reader of EXPLAIN.
  std::erase_if(name, [](char c) { return !absl::ascii_isalnum(c) && c != '_'; });
  name = absl::StrCat("hive_", name.empty() ? "operator" : name, "_", functions_.size());
  define_kernel_function(definer_.get(), name, result, is_volatile);
  return functions_[key] = name;
}

Engine::Engine(QuerySettings settings) : settings_(std::move(settings)) {}
Engine::~Engine() = default;

Engine::Database& Engine::database() {
  const std::scoped_lock lock(mutex_);
  if (!database_) database_ = std::make_unique<Database>(settings_);
  return *database_;
}

}  // namespace skep::query
