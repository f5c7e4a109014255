#pragma once

#include <skep/hms/objects_types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <skep/hms/locks_types.h>
#include "catalog/rights.h"

// What a call is about to change, in the terms of authorization and of the audit log. An object
// that does not exist demands nothing, and is left for the operation to report.
namespace skep::catalog {
namespace demand {

struct Nothing {
  std::string subject;
};

struct Admin {
  std::string subject;
};

struct OnTable {
  Right right;
  TableName name;
  std::string detail;  ///< For the audit log alone.
};

struct OnTableById {
  Right right;
  std::int64_t id;
};

/// To create a database, or with `name` to alter that one.
struct DatabaseDefinition {
  std::optional<DatabaseName> name;
  hms::Database definition;
};

struct DatabaseDrop {
  DatabaseName name;
};

/// To create a table, or with `name` to alter that one.
struct TableDefinition {
  [[nodiscard]] TableName new_name() const;

  std::optional<TableName> name;
  hms::Table definition;
};

struct TableParameters {
  TableName table;
  Parameters to_set;
};

/// To add or alter partitions.
struct PartitionDefinitions {
  struct Partition {
    std::vector<std::string> values;
    std::string location;
  };

  TableName table;
  std::vector<Partition> partitions;
};

/// To have the directories of a table's partitions moved, even if it is external.
struct PartitionMoves {
  TableName table;
};

/// To create a function, or else to alter or drop it.
struct OnFunction {
  DatabaseName database;
  std::string name;
  bool is_new = false;
};

struct NewLock {
  hms::LockType::type type;
  TableName object;  ///< With an empty name, the database.
};

struct OwnLock {
  std::int64_t id;
};

struct OwnTxn {
  std::int64_t id;
};

struct GrantChange {
  hms::HiveObjectPrivilege entry;
  bool revokes = false;
};

}  // namespace demand

using Demand =
    std::variant<demand::Nothing, demand::Admin, demand::OnTable, demand::OnTableById,
                 demand::DatabaseDefinition, demand::DatabaseDrop, demand::TableDefinition,
                 demand::TableParameters, demand::PartitionDefinitions, demand::PartitionMoves,
                 demand::OnFunction, demand::NewLock, demand::OwnLock, demand::OwnTxn,
                 demand::GrantChange>;
using Demands = std::vector<Demand>;

/// The objects, for the audit log. A long list is cut short.
std::string describe(const Demands& demands);

}  // namespace skep::catalog
