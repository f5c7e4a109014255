#pragma once

#include "transfer/peer.h"
#include "transfer/target.h"

namespace skep::transfer {

/// The target of an export. It drops, renames and compacts nothing, so Hive has no cause to delete
/// or move a file.
class RemoteTarget final : public Target {
 public:
  /// It writes to whichever catalog the peer is using.
  explicit RemoteTarget(Peer& peer) : peer_(peer) {}

  void add(const hms::Catalog& catalog) override;
  void add(const hms::Database& database) override;
  void add(const hms::Function& function) override;
  void add(const hms::Role& role) override;
  void add(const hms::RolePrincipalGrant& membership) override;
  void add(const TableState& table) override;
  void add(const ConstraintColumns& constraint) override;
  void add(const std::vector<hms::HiveObjectPrivilege>& grants) override;
  void add(const TableState& table, const std::vector<hms::Partition>& partitions) override;
  void add(const TableState& table, const std::vector<hms::ColumnStatistics>& batch) override;
  void replace(const hms::Database& database) override;
  void advance_txns(std::int64_t id) override;
  void restore_accuracy(const TableState& table) override;
  void restore_accuracy(const TableState& table, const Named<hms::Partition>& partitions) override;

 private:
  void require(ServerKind kind, std::string_view what) const;
  void seed_writes(const TableState& table);

  Peer& peer_;
};

}  // namespace skep::transfer
