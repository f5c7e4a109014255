#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "query/context/context.h"
#include "query/session/configuration.h"

namespace skep::query {

struct SessionOptions {
  std::string user;
  /// Those that the settings came from. SET and `${hiveconf:...}` see them all.
  std::vector<Property> properties;
  /// For lines that are not rows. It may be called on any thread.
  Configuration::Notify notify = [](const std::string&) {};
  bool pads_descriptions = true;
  /// For a client of HiveServer2, who may not see the machine's settings or environment.
  bool is_remote = false;
};

struct Result {
  std::unique_ptr<Rows>
      rows;                 ///< Null if the statement has none. They must not outlive the session.
  bool is_setting = false;  ///< SET or RESET, for which Hive prints no header, `OK` or time.
};

/// One user's settings, variables, current database and temporary tables. It runs one statement at
/// a time. Sessions may share an engine and files, but each needs a client of its own.
class Session {
 public:
  Session(Engine& engine, const Files& files, Client& client, Settings settings,
          SessionOptions options);

  /// One statement, with no `;`. Reading its rows may throw too, and may go on while later
  /// statements run. `cancelling` cancels it, or that reading, from any thread.
  Result execute(std::string_view statement, const std::stop_token& cancelling = {});

  /// These two concern the statement that is running or whose rows are being read, if there is one.
  /// Only they may be called from other threads.
  void cancel();
  [[nodiscard]] std::optional<double> progress() const;

  Configuration& configuration() { return configuration_; }
  [[nodiscard]] const Settings& settings() const { return configuration_.settings(); }
  Catalog& catalog() { return catalog_; }

 private:
  struct Run;

  std::shared_ptr<Run> start(std::string text, const std::stop_token& cancelling);
  [[nodiscard]] std::shared_ptr<Run> current() const;

  Engine& engine_;
  const Files& files_;
  SessionOptions options_;
  Configuration configuration_;
  Catalog catalog_;
  mutable std::mutex mutex_;
  std::weak_ptr<Run> current_;
};

}  // namespace skep::query
