#pragma once

#include <skep/error.h>
#include <skep/hms/constraints_types.h>
#include <skep/hms/events_types.h>
#include <skep/hms/objects_types.h>
#include <skep/hms/statistics_types.h>
#include <skep/lock.h>
#include <skep/options.h>
#include <skep/partition_range.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace skep {

class Client;

namespace detail {
class Connection;
/// For the parts of Skep that make calls which `Client` lacks.
Connection& connection_of(Client& client);
}  // namespace detail

/// Each can do all that those before it can. `kHive2` includes Hive 1.2.
enum class ServerKind : std::uint8_t { kHive2, kHive3, kHive4, kSkep };

struct DropOptions {
  bool delete_data = true;  ///< Whether the files of a managed table go too.
  bool purge = false;       ///< Whether they skip the trash.
};

struct AddOptions {
  bool if_not_exists = false;  ///< Whether those that exist are passed over, and not an error.
};

struct AlterOptions {
  bool cascade = false;  ///< Whether a table's partitions get its new columns too.
  /// Whether the statistics in the parameters are stored as they are. If not, the server counts the
  /// files again and marks the rest as doubtful.
  bool keep_statistics = false;
};

/// The value that a table's parameter must have for a change to be made.
struct ExpectedParameter {
  std::string key;
  std::string value;
};

enum class AlterResult : std::uint8_t {
  kAltered,
  kConflict,  ///< The parameter had another value, and nothing was changed.
};

/// A database, a table, or a partition by its name. What does not apply is empty.
struct Target {
  // NOLINTBEGIN(readability-redundant-member-init): or -Wextra warns of `{"db", "table"}`.
  std::string database;
  std::string table{};
  std::string partition{};
  // NOLINTEND(readability-redundant-member-init)
};

/// A connection to Skep or to a Hive Metastore, which it renews, at the next address, when it is
/// lost. Threads may share one, and their calls then take turns.
///
/// Every method throws `Error`, and the client stays usable. A read that loses its connection is
/// repeated. A write that may have been sent never is: it throws `kOutcomeUnknown`.
class Client {
 public:
  /// Connects as the site files say; see `site_options`.
  Client();
  /// The same, but to `thrift://HOST:PORT[,thrift://HOST:PORT...]`.
  explicit Client(const std::string& uris);

  /// These read no site file.
  explicit Client(const ClientOptions& options);
  Client(const std::string& uris, const ClientOptions& options);

  /// Talks over a transport that is already open, and that it cannot renew.
  explicit Client(const std::shared_ptr<apache::thrift::transport::TTransport>& transport,
                  const ClientOptions& options = {});

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// Of the server that it is connected to now.
  ServerKind server_kind();

  /// The settings that a server keeps for each connection: Hive's `getMetaConf` and `setMetaConf`.
  /// What is set here is set again on each new connection.
  std::string get_setting(const std::string& key);
  void set_setting(const std::string& key, const std::string& value);

  // Databases

  /// In a pattern, `*` is any run of characters and `|` separates choices.
  std::vector<std::string> database_names(const std::string& pattern = "*");
  hms::Database get_database(const std::string& database);
  void create_database(hms::Database definition);
  void alter_database(const std::string& database, hms::Database definition);
  void drop_database(const std::string& database, bool cascade = false);

  // Tables

  /// None if there is no such database.
  std::vector<std::string> table_names(const std::string& database,
                                       const std::string& pattern = "*");
  std::vector<std::string> view_names(const std::string& database,
                                      const std::string& pattern = "*");
  hms::Table get_table(const std::string& database, const std::string& table);
  bool table_exists(const std::string& database, const std::string& table);
  void create_table(hms::Table definition);
  /// Hive 2 keeps only primary and foreign keys, so there any other constraint is `kUnsupported`.
  void create_table(hms::Table definition, hms::SQLAllTableConstraints constraints);
  /// Another name in `definition` renames it.
  void alter_table(const std::string& database, const std::string& table, hms::Table definition,
                   const AlterOptions& options = {});
  /// Compares and alters in one step. `definition` must give the parameter its next value.
  /// Throws `kUnsupported`, with nothing changed, if the server would ignore the condition.
  [[nodiscard]] AlterResult alter_table_if(const std::string& database, const std::string& table,
                                           hms::Table definition,
                                           const ExpectedParameter& expected);
  void drop_table(const std::string& database, const std::string& table,
                  const DropOptions& options = {});
  /// Deletes the files of the named partitions, or with none named, all of the table's. Hive 2
  /// cannot: it is `kUnsupported`.
  void truncate_table(const std::string& database, const std::string& table,
                      const std::vector<std::string>& partition_names = {});

  // Constraints

  hms::SQLAllTableConstraints get_constraints(const std::string& database,
                                              const std::string& table);
  /// Each kind is added by a call of its own.
  void add_constraints(hms::SQLAllTableConstraints constraints);
  void drop_constraint(const std::string& database, const std::string& table,
                       const std::string& name);

  // Partitions. A filter is such as `day >= "2024-01-01"`, and an empty one selects all. One that
  // the server refuses is `kInvalidInput`.

  std::vector<std::string> partition_names(const std::string& database, const std::string& table,
                                           const std::string& filter = "");
  hms::Partition get_partition(const std::string& database, const std::string& table,
                               const std::string& name);
  /// For a list of any length. The names are read now, and the partitions in batches as they are
  /// reached; those that are dropped meanwhile are left out.
  PartitionRange partitions(const std::string& database, const std::string& table,
                            const std::string& filter = "");
  /// In one call, and so as they were at one moment.
  std::vector<hms::Partition> get_partitions(const std::string& database, const std::string& table,
                                             const std::string& filter = "");
  /// Those that exist, in no promised order.
  std::vector<hms::Partition> get_partitions_by_names(const std::string& database,
                                                      const std::string& table,
                                                      std::vector<std::string> names);
  /// Both change all of them or none. They must belong to one table.
  void add_partitions(std::vector<hms::Partition> partitions, const AddOptions& options = {});
  void alter_partitions(std::vector<hms::Partition> partitions, const AlterOptions& options = {});
  void drop_partition(const std::string& database, const std::string& table,
                      const std::string& name, const DropOptions& options = {});
  /// All of them or none. Each must exist.
  void drop_partitions(const std::string& database, const std::string& table,
                       std::vector<std::string> names, const DropOptions& options = {});
  /// Gives the partition that has `values` those of `renamed`. A managed table's files move.
  void rename_partition(const std::vector<std::string>& values, hms::Partition renamed);
  /// Moves the partitions that have those values of their first keys to another table, with their
  /// files.
  void exchange_partitions(const std::map<std::string, std::string>& values, const Target& from,
                           const Target& to);

  // Column statistics, of a table or a partition. Each engine has its own. Hive 2 and 3 would take
  // another engine's for Hive's, so there any other is `kUnsupported`.

  /// Of those of the columns that have any.
  std::vector<hms::ColumnStatisticsObj> get_statistics(const Target& target,
                                                       const std::vector<std::string>& columns,
                                                       const std::string& engine = "hive");
  /// The same for many partitions, by their names.
  std::map<std::string, std::vector<hms::ColumnStatisticsObj>> get_partition_statistics(
      const std::string& database, const std::string& table, const std::vector<std::string>& names,
      const std::vector<std::string>& columns, const std::string& engine = "hive");
  /// Other columns keep theirs.
  void set_statistics(const Target& target, std::vector<hms::ColumnStatisticsObj> columns,
                      const std::string& engine = "hive");
  void delete_statistics(const Target& target, const std::string& column,
                         const std::string& engine = "hive");

  // Locks

  /// Waits for it, and throws `kLockBusy` when the wait is over. The target need not exist.
  [[nodiscard]] Lock lock(const Target& target, const LockOptions& options = {});
  /// Everyone's, held or waited for, with an element for each thing that a lock is on. Each part
  /// of `target` that is not empty narrows the list.
  std::vector<hms::ShowLocksResponseElement> locks(const Target& target = {});
  /// Releases anyone's lock; one that is gone is no error. Throws `kInvalidOperation` if a
  /// transaction holds it.
  void unlock(std::int64_t lock_id);
  /// Undoes the transaction's writes and releases its locks.
  void abort_transaction(std::int64_t transaction_id);

  // Events, of all catalogs

  /// Of the latest event. Zero if there has been none, as on a server that keeps no log.
  std::int64_t current_event_id();
  /// The events that follow one, oldest first and with no gap; none if it is the latest. Throws
  /// `kEventsMissing` if the next has expired, or if the log has not reached `id`.
  std::vector<hms::NotificationEvent> events_after(std::int64_t id, int limit = 1000);

 private:
  friend detail::Connection& detail::connection_of(Client& client);

  std::shared_ptr<detail::Connection> connection_;  ///< Shared with its ranges and locks.
};

}  // namespace skep
