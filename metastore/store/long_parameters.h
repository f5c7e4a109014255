#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/parameters.h"
#include "store/transaction.h"

// Spark and Iceberg keep whole schemas in a table's parameters. Where those are large they have
// rows of their own, which most operations neither read nor write. No rule of the catalog looks at
// one.
namespace skep::store {

/// A table's parameters, divided for storing. It refers to the long ones.
struct DividedParameters {
  explicit DividedParameters(const Parameters& all);

  std::string document;  ///< Of the others, for the table's row.
  std::map<std::string_view, std::string_view> long_ones;
};

/// The column of a query of tables `t` that tells whether to call `read_long_parameters`.
template <sql::Text kId = "t.id">
inline constexpr auto kHasLongParameters =
    sql::Text("CASE WHEN EXISTS (SELECT 1 FROM skep_long_parameters WHERE table_id = ") + kId +
    sql::Text(") THEN 1 ELSE 0 END");

struct TableRevision {
  std::int64_t table_id;
  std::int64_t revision;
};

/// Adds those of the revision to `parameters`.
void read_long_parameters(const Snapshot& snapshot, TableRevision table, Parameters& parameters);

/// For a new table, or a new revision. Those that it no longer has are kept for the next event.
void write_long_parameters(Transaction& transaction, TableRevision table,
                           std::map<std::string_view, std::string_view> long_ones);

/// For a table that is being erased.
void retire_long_parameters(Transaction& transaction, std::int64_t table_id);

}  // namespace skep::store
