#pragma once

#include "catalog/catalog.h"
#include "transfer/target.h"

namespace skep::transfer {

/// The target of an import.
class StoreTarget final : public Target {
 public:
  explicit StoreTarget(const catalog::Catalog& catalog)
      : constraints_(catalog.constraints), adoption_(catalog.context) {}

  void add(const hms::Catalog& catalog) override { adoption_.add(catalog); }
  void add(const hms::Database& database) override { adoption_.add(database); }
  void add(const hms::Function& function) override { adoption_.add(function); }
  void add(const hms::Role& role) override { adoption_.add(role); }
  void add(const hms::RolePrincipalGrant& membership) override { adoption_.add(membership); }
  void add(const TableState& table) override { adoption_.add(table.definition, table.writes); }
  void add(const ConstraintColumns& constraint) override { constraints_.add({}, constraint); }
  void add(const std::vector<hms::HiveObjectPrivilege>& grants) override { adoption_.add(grants); }
  void add(const TableState& table, const std::vector<hms::Partition>& partitions) override {
    adoption_.add(table.name(), partitions);
  }
  void add(const TableState& table, const std::vector<hms::ColumnStatistics>& batch) override {
    adoption_.add(table.name(), batch);
  }
  void replace(const hms::Database& database) override { adoption_.replace(database); }
  void advance_txns(std::int64_t id) override { adoption_.advance_txns(id); }

  // An adoption changes no parameter.
  void restore_accuracy(const TableState& /*table*/) override {}
  void restore_accuracy(const TableState& /*table*/,
                        const Named<hms::Partition>& /*partitions*/) override {}

 private:
  const catalog::Constraints& constraints_;
  catalog::Adoption adoption_;
};

}  // namespace skep::transfer
