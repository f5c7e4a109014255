#pragma once

// Logs notification events in the transaction of the change that they tell of. Each function
// returns the event's id, or 0 if events are turned off.

#include "catalog/context.h"
#include "store/databases.h"
#include "store/events.h"

namespace skep::catalog {

/// Hive's names, which are stored.
namespace event {
using Type = std::string_view;
inline constexpr Type kCreateCatalog = "CREATE_CATALOG";
inline constexpr Type kAlterCatalog = "ALTER_CATALOG";
inline constexpr Type kDropCatalog = "DROP_CATALOG";
inline constexpr Type kCreateDatabase = "CREATE_DATABASE";
inline constexpr Type kAlterDatabase = "ALTER_DATABASE";
inline constexpr Type kDropDatabase = "DROP_DATABASE";
inline constexpr Type kCreateTable = "CREATE_TABLE";
inline constexpr Type kAlterTable = "ALTER_TABLE";
inline constexpr Type kDropTable = "DROP_TABLE";
inline constexpr Type kAddPartition = "ADD_PARTITION";
inline constexpr Type kAlterPartition = "ALTER_PARTITION";
inline constexpr Type kDropPartition = "DROP_PARTITION";
inline constexpr Type kCreateFunction = "CREATE_FUNCTION";
inline constexpr Type kDropFunction = "DROP_FUNCTION";
inline constexpr Type kAddPrimaryKey = "ADD_PRIMARYKEY";
inline constexpr Type kAddForeignKey = "ADD_FOREIGNKEY";
inline constexpr Type kAddUnique = "ADD_UNIQUECONSTRAINT";
inline constexpr Type kAddNotNull = "ADD_NOTNULLCONSTRAINT";
inline constexpr Type kAddDefault = "ADD_DEFAULTCONSTRAINT";
inline constexpr Type kAddCheck = "ADD_CHECKCONSTRAINT";
inline constexpr Type kDropConstraint = "DROP_CONSTRAINT";
inline constexpr Type kUpdateTableStatistics = "UPDATE_TBL_COL_STAT_EVENT";
inline constexpr Type kDeleteTableStatistics = "DELETE_TBL_COL_STAT_EVENT";
inline constexpr Type kUpdatePartitionStatistics = "UPDATE_PART_COL_STAT_EVENT";
inline constexpr Type kDeletePartitionStatistics = "DELETE_PART_COL_STAT_EVENT";
inline constexpr Type kInsert = "INSERT";
inline constexpr Type kReload = "RELOAD";
inline constexpr Type kOpenTxn = "OPEN_TXN";
inline constexpr Type kCommitTxn = "COMMIT_TXN";
inline constexpr Type kAbortTxn = "ABORT_TXN";
inline constexpr Type kAllocateWriteId = "ALLOC_WRITE_ID_EVENT";
inline constexpr Type kAcidWrite = "ACID_WRITE_EVENT";
}  // namespace event

class Announcer {
 public:
  /// Present if an alter is a truncate: its write id, or -1.
  using Truncated = std::optional<std::int64_t>;

  Announcer(const Context& context, Transaction& transaction)
      : is_on_(context.settings.keeps_events), transaction_(transaction) {}

  /// For an event whose details say it all. Any part of the name may be empty.
  std::int64_t about(event::Type type, const TableName& name, const store::EventDetails& details);
  /// For one that is about no object.
  std::int64_t about_txns(event::Type type, std::vector<std::int64_t> ids);

  /// `versions` is the database, or for an alter what it was and what it is.
  std::int64_t about_database(event::Type type, const std::vector<hms::Database>& versions);

  /// Adds the table to the details. Here and below, its revision must be the present one.
  std::int64_t about_table(event::Type type, const store::TableOutline& table,
                           store::EventDetails details = {});
  /// Call right after the change, with the name that the table had before it.
  std::int64_t table_altered(const TableName& old_name, const store::TableOutline& table,
                             Truncated truncated = {});

  /// A long list makes several events, so that no message outgrows what a client can take.
  void about_partitions(event::Type type, const store::TableOutline& table,
                        std::vector<store::PartitionRecord> partitions);
  std::int64_t partition_altered(const store::TableOutline& table,
                                 const store::PartitionRecord& before,
                                 const store::PartitionRecord& after, Truncated truncated = {});

 private:
  bool is_on_;
  Transaction& transaction_;
};

}  // namespace skep::catalog
