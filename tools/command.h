#pragma once

#include <skep/client.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "model/names.h"
#include "sql/driver.h"
#include "transfer/options.h"

namespace skep::server {
class Metastore;
}

namespace skep::tools {

/// The command line, parsed. Each subcommand reads what applies to it.
struct Arguments {
  std::vector<Property> flags;  ///< Those that stand for settings.
  bool names_store = false;     ///< `--store` was given, so a site file's server is not meant.
  std::string object;           ///< `DB` or `DB.TABLE`.
  std::string partition;
  std::string file;
  std::string user;
  bool deletes = false;
  std::string database_type;  ///< What Hive's schematool was told that the store is.
  bool dry_run = false;
  std::string remote;  ///< The other metastore of an import or export.
  transfer::Options transfer;
  std::optional<std::int64_t> lock_id;  ///< Of the lock to release.
  bool aborts_transaction = false;
  bool json = false;
  bool markdown = false;
};

// The subcommands. Each returns the exit status, or throws.
int serve(const Arguments& arguments);
int ls(const Arguments& arguments);
int show(const Arguments& arguments);
int locks(const Arguments& arguments);
int trash(const Arguments& arguments);
int undrop(const Arguments& arguments);
int schema_init(const Arguments& arguments);
int schema_upgrade(const Arguments& arguments);
int schema_info(const Arguments& arguments);
int schema_validate(const Arguments& arguments);
int backup(const Arguments& arguments);
int restore(const Arguments& arguments);
int import_catalog(const Arguments& arguments);
int export_catalog(const Arguments& arguments);
int set_password(const Arguments& arguments);
int methods(const Arguments& arguments);
int settings(const Arguments& arguments);

/// Those of the site files, then the flags.
std::vector<Property> given_properties(const Arguments& arguments);
/// From those.
ClientOptions client_options(const Arguments& arguments);
/// Whether the catalog is a server's, and not a store to open in this process.
bool names_server(const Arguments& arguments, const Settings& settings);

/// `DB` or `DB.TABLE`. A name that holds a dot goes in backquotes, as in SQL.
struct ObjectName {
  explicit ObjectName(const Arguments& arguments);

  std::string database;
  std::optional<std::string> table;
};

/// A client of the server that the settings name, or else of the store, opened in this process.
class Connection {
 public:
  explicit Connection(const Arguments& arguments,
                      sql::IfMissing if_missing = sql::IfMissing::kFail);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// For a store that is opened in this process, and may never have a server: finishes the moves of
  /// a process that was killed, and deletes some of what has expired in the trash.
  void keep_house();

  Client* operator->() { return client_.get(); }
  Client& operator*() { return *client_; }

  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Whom the metastore is told that the calls come from.
  [[nodiscard]] const std::string& user() const { return user_; }

  /// With a plainer error than the protocol's, which is the bare name.
  hms::Database get_database(const std::string& name);

 private:
  Settings settings_;
  std::string user_;
  std::unique_ptr<server::Metastore> metastore_;
  std::unique_ptr<Client> client_;
};

}  // namespace skep::tools
