#pragma once

#include <optional>
#include <string>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "store/tables.h"

// What an alter may change about a table, and what follows for its partitions and statistics.
namespace skep::catalog {

/// An alter that applies only while a parameter has an expected value. Iceberg commits this way.
class AlterCondition {
 public:
  /// Nothing if the context asks for none. `request` must be as the client sent it.
  static std::optional<AlterCondition> from(const Caller& caller, const hms::Table& request,
                                            const Parameters& call_context);

  /// True if the alter is to be applied, false if this very request was applied before and its
  /// reply lost. Throws if another change came first.
  [[nodiscard]] bool check(const Snapshot& snapshot, const store::TableOutline& table) const;

  void record(Transaction& transaction, std::int64_t table_id) const;

 private:
  std::string key_;
  std::string expected_;
  std::string digest_;
};

/// Throws, as a conditional alter does, unless the parameter has the value.
void check_parameter(const Snapshot& snapshot, const store::TableOutline& table,
                     const std::string& key, const std::string& expected);

/// Adds to a table's parameters. Those that decide what kind of table it is need a whole alter.
void set_parameters(const Context& context, Transaction& transaction, store::TableOutline table,
                    const Parameters& parameters);

/// Throws if the partition keys, the column types or the use of transactions change in a way that
/// is not allowed.
void check_schema_change(const Caller& caller, const Snapshot& snapshot, const hms::Table& before,
                         const hms::Table& after, const Parameters& call_context);

bool changes_comments(const hms::Table& before, const hms::Table& after);

/// Gives every partition the columns, and discards the statistics that no longer fit.
void cascade_columns(Transaction& transaction, const store::TableOutline& table,
                     const std::vector<hms::FieldSchema>& columns);

}  // namespace skep::catalog
