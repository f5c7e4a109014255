#pragma once

#include "transfer/objects.h"

namespace skep::transfer {

/// Where a transfer writes. A method throws `Error`, with the reason, for what it cannot take.
class Target {
 public:
  virtual ~Target() = default;

  virtual void add(const hms::Catalog& catalog) = 0;
  virtual void add(const hms::Database& database) = 0;
  virtual void add(const hms::Function& function) = 0;
  virtual void add(const hms::Role& role) = 0;
  virtual void add(const hms::RolePrincipalGrant& membership) = 0;
  virtual void add(const TableState& table) = 0;
  virtual void add(const ConstraintColumns& constraint) = 0;

  virtual void add(const std::vector<hms::HiveObjectPrivilege>& grants) = 0;
  virtual void add(const TableState& table, const std::vector<hms::Partition>& partitions) = 0;
  /// All of one engine.
  virtual void add(const TableState& table, const std::vector<hms::ColumnStatistics>& batch) = 0;

  /// For one that exists and is empty.
  virtual void replace(const hms::Database& database) = 0;

  /// Later transactions get higher ids than this.
  virtual void advance_txns(std::int64_t id) = 0;

  /// Call last, with the source's objects. Hive changes COLUMN_STATS_ACCURATE as it takes an object
  /// or its statistics; where nothing else differs, these put it back.
  virtual void restore_accuracy(const TableState& table) = 0;
  virtual void restore_accuracy(const TableState& table,
                                const Named<hms::Partition>& partitions) = 0;
};

}  // namespace skep::transfer
