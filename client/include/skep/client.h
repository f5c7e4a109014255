#pragma once

#include <skep/error.h>
#include <skep/hms/objects_types.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace skep {

struct ClientOptions {
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds call_timeout = std::chrono::minutes(10);
};

struct DropOptions {
  bool delete_data = true;  ///< Whether the files of a managed table go too.
  bool purge = false;       ///< Whether they skip the trash.
};

/// One connection to Skep or to a Hive Metastore. Not thread-safe: use one for each thread.
///
/// Every method throws `Error`. After `ErrorKind::kUnreachable` the connection is closed.
class Client {
 public:
  /// Connects to the first of `thrift://HOST:PORT[,thrift://HOST:PORT...]` that accepts.
  explicit Client(const std::string& uris, const ClientOptions& options = {});

  /// Talks over a transport that is already open.
  explicit Client(std::shared_ptr<apache::thrift::transport::TTransport> transport);

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// In a pattern, `*` is any run of characters and `|` separates choices.
  std::vector<std::string> database_names(const std::string& pattern = "*");
  hms::Database get_database(const std::string& database);
  void create_database(const hms::Database& definition);
  void drop_database(const std::string& database, bool cascade = false);

  std::vector<std::string> table_names(const std::string& database,
                                       const std::string& pattern = "*");
  hms::Table get_table(const std::string& database, const std::string& table);
  bool table_exists(const std::string& database, const std::string& table);
  void create_table(const hms::Table& definition);
  void alter_table(const std::string& database, const std::string& table,
                   const hms::Table& definition);
  void drop_table(const std::string& database, const std::string& table,
                  const DropOptions& options = {});

  std::vector<std::string> partition_names(const std::string& database, const std::string& table);
  hms::Partition get_partition(const std::string& database, const std::string& table,
                               const std::string& name);
  /// The partitions that a filter such as `day >= "2024-01-01"` selects; all if it is empty.
  std::vector<hms::Partition> get_partitions(const std::string& database, const std::string& table,
                                             const std::string& filter = "");
  /// Adds all of them or none. They must belong to one table.
  void add_partitions(const std::vector<hms::Partition>& partitions);
  void drop_partition(const std::string& database, const std::string& table,
                      const std::string& name, const DropOptions& options = {});

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace skep
