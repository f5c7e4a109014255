#pragma once

#include <skep/hms/objects_types.h>

#include <set>

#include "catalog/context.h"
#include "model/names.h"

namespace skep::catalog {

/// Which of a transactional table's writes count: those up to `last`, but for the `invalid`.
struct WriteHistory {
  bool operator==(const WriteHistory&) const = default;

  std::int64_t last = 0;
  std::set<std::int64_t> invalid;
};

/// Stores another metastore's objects as they are, with their times and the spelling of their
/// locations. It claims their directories and logs events, but makes and lists no directory.
/// Each call is one transaction, and throws if one of its objects exists.
class Adoption {
 public:
  explicit Adoption(const Context& context) : context_(context) {}

  /// Without a database.
  void add(const hms::Catalog& catalog) const;
  void add(const hms::Database& database) const;
  /// For a database that exists and has no table.
  void replace(const hms::Database& database) const;
  void add(const hms::Function& function) const;
  void add(const hms::Role& role) const;
  void add(const hms::RolePrincipalGrant& membership) const;
  void add(const std::vector<hms::HiveObjectPrivilege>& grants) const;

  /// The invalid write ids become aborted ones. A materialized view's sources must exist.
  void add(const hms::Table& table, const WriteHistory& writes) const;
  /// Both read the range of partitions that the batch spans, so it should be narrow.
  void add(const TableName& name, const std::vector<hms::Partition>& partitions) const;
  /// Marks none of them as accurate: the parameters of their owners say which are.
  void add(const TableName& name, const std::vector<hms::ColumnStatistics>& batch) const;

  /// Later transactions get higher ids than this.
  void advance_txns(std::int64_t id) const;

 private:
  const Context& context_;
};

}  // namespace skep::catalog
