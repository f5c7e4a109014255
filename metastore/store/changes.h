#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/names.h"
#include "sql/connection.h"

// The change log: what each commit touched, in order.
namespace skep::store {

/// A group of replies that go stale together. The numbers are stored.
struct Scope {
  enum class Kind : std::uint8_t {
    kCatalog = 1,     ///< The names of its databases, and all their functions.
    kDatabase = 2,    ///< A database and its functions.
    kTableList = 3,   ///< The names, types and owners of a database's tables.
    kTable = 4,       ///< A table and its statistics.
    kPartitions = 5,  ///< A table's partitions.
    /// Roles, grants and constraints. They name other objects, so they also go stale with any
    /// `kTableList`.
    kRelations = 6,
  };

  static Scope relations() { return {Kind::kRelations}; }
  static Scope catalog_of(const DatabaseName& name) { return {Kind::kCatalog, name.catalog}; }
  static Scope of(const DatabaseName& name) { return {Kind::kDatabase, name.catalog, name.name}; }
  static Scope tables_of(const DatabaseName& name) {
    return {Kind::kTableList, name.catalog, name.name};
  }
  static Scope of(const TableName& name) {
    return {Kind::kTable, name.database.catalog, name.database.name, name.name};
  }
  static Scope partitions_of(const TableName& name) {
    return {Kind::kPartitions, name.database.catalog, name.database.name, name.name};
  }

  bool operator==(const Scope&) const = default;

  Kind kind;
  std::string catalog;
  std::string database;
  std::string table;
};

/// Partition names from `first` to `last`, both included.
struct NameRange {
  std::string first;
  std::string last;
};

struct Change {
  Scope scope;
  /// Narrows a change of partitions. Without it, anything about them may have changed.
  std::optional<NameRange> partitions;
};

void append_change(sql::Connection& sql, std::int64_t id, const Change& change);

std::int64_t last_change_id(sql::Connection& sql);

/// The changes after `id`, which is advanced past them. Nothing if the log no longer reaches back
/// to `id`: then anything may have changed.
std::optional<std::vector<Change>> read_changes(sql::Connection& sql, std::int64_t& id);

/// The partitions of `scope` that changed after `id`. Nothing if that may be all of them.
std::optional<std::vector<NameRange>> changed_partitions(sql::Connection& sql, const Scope& scope,
                                                         std::int64_t id);

bool has_old_changes(sql::Connection& sql);
void prune_changes(sql::Connection& sql);

}  // namespace skep::store
