#pragma once

#include <set>

#include "transfer/pass.h"
#include "transfer/table_reader.h"

namespace skep::transfer {

/// The part of a walk that covers the tables of one catalog, and all that belongs to them.
class TableWalk {
 public:
  TableWalk(const Route& route, Pass& pass, Report& report);

  /// For a database that both sides have. It reads the names of its tables.
  void include(const DatabaseName& database);
  void run();

  /// After the run: whether the target has a copy of the source's table. What belongs to a table is
  /// never added to another of its name.
  [[nodiscard]] bool has_copy(const TableName& table) const {
    return copies_.contains(table.text());
  }

 private:
  struct Entry {
    TableName name;
    bool is_on_target;
  };

  void visit(const Entry& entry, const TableReading& source);
  /// Returns false if the table must stay behind.
  bool make_safe(TableState& table);
  void visit_constraints(const TableName& table, const Named<ConstraintColumns>& wanted);
  void visit_foreign_keys();
  void visit_partitions(const TableState& table);
  void visit_batch(const TableState& table, Named<hms::Partition> wanted, const Names& on_source,
                   const Names& on_target);
  /// Those of partitions. Returns whether the source has any.
  bool visit_statistics(const TableState& table, const Names& partitions,
                        const std::set<std::string>& columns);
  /// `wanted` is what the source has for these partitions, or with none for the table.
  void settle_statistics(const TableState& table, const Names& partitions, const Names& columns,
                         const std::string& engine, const Named<Statistic>& wanted);
  void leave_behind(const TableName& table, std::string_view kind, std::string_view reason);
  void show_progress(const TableName& table, size_t partitions_done = 0, size_t partitions = 0);

  const Route& route_;
  Pass& pass_;
  Report& report_;
  std::set<std::string> engines_;
  std::vector<Entry> entries_;
  size_t entries_done_ = 0;
  std::set<std::string> copies_;
  Named<ConstraintColumns> wanted_foreign_keys_;  ///< They wait until every parent is there.
  Named<ConstraintColumns> present_constraints_;  ///< Those that pair with them.
};

}  // namespace skep::transfer
