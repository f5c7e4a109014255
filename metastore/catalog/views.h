#pragma once

#include <skep/hms/statistics_types.h>
#include <skep/hms/transactions_types.h>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "store/tables.h"

namespace skep::catalog {

/// What materialized views have beyond being tables: their sources, and how fresh they are.
class MaterializedViews {
 public:
  explicit MaterializedViews(const Context& context) : context_(context) {}

  /// Those that queries may be rewritten to use, in the databases that match.
  [[nodiscard]] std::vector<hms::Table> for_rewriting(const DatabaseName& database_pattern) const;

  /// Whether a source has had updates or deletes since the view was built, so that only a full
  /// rebuild will do. When that cannot be told, the answer is yes.
  [[nodiscard]] hms::Materialization invalidation(const hms::CreationMetadata& metadata) const;

  void record_rebuild(const Caller& caller, const TableName& view,
                      const hms::CreationMetadata& metadata) const;
  void count_changed_rows(const Caller& caller,
                          const hms::UpdateTransactionalStatsRequest& changes) const;

  /// False if another transaction is rebuilding it. The claim ends with the transaction.
  [[nodiscard]] bool claim_rebuild(const Caller& caller, const TableName& view,
                                   std::int64_t txn_id) const;
  /// False if the claim has ended.
  [[nodiscard]] bool renew_rebuild(const Caller& caller, const TableName& view,
                                   std::int64_t txn_id) const;

 private:
  const Context& context_;
};

/// Records the tables that the metadata names. Those that do not exist are passed over.
void link_sources(Transaction& transaction, const store::TableOutline& view,
                  const hms::CreationMetadata& metadata);

/// Gives a materialized view its sources as they are now.
hms::Table with_sources(const Snapshot& snapshot, hms::Table definition);

/// Throws if a materialized view reads the table, unless their database is being dropped.
void check_no_view_reads(const Snapshot& snapshot, const store::TableOutline& table,
                         bool drops_database = false);

/// The tables that a view reads. Hive 3 sends their names, and Hive 4 the tables.
std::vector<TableName> source_names(const hms::CreationMetadata& metadata,
                                    std::string_view catalog);

}  // namespace skep::catalog
