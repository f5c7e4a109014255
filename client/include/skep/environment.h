#pragma once

// What a program finds around it.

#include <filesystem>
#include <optional>
#include <string>

namespace skep {

class Client;
struct ClientOptions;

/// `options.user`, else `HADOOP_USER_NAME`, else the account of this process.
std::string user_name(const ClientOptions& options);

/// `HIVE_CONF_DIR`, else `HIVE_HOME/conf`. Throws if the first is set and is no directory.
std::optional<std::filesystem::path> hive_conf_directory();

/// The server's `hive.metastore.warehouse.dir`. Empty if it does not say.
std::string server_warehouse(Client& client);

}  // namespace skep
