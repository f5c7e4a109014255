#pragma once

#include <skep/hms/objects_types.h>

#include <memory>
#include <string>
#include <vector>

#include "query/context/context.h"
#include "query/handlers/handler.h"

namespace skep::query {

/// The columns that a query sees: the table's own, then its partition keys.
std::vector<Field> table_columns(Context& context, const hms::Table& table);

struct ScanRequest {
  struct Output {
    /// Into `table_columns`. The one after the last is `INPUT__FILE__NAME`.
    size_t index = 0;
    std::string alias;
  };

  const hms::Table& table;
  std::vector<hms::Partition> partitions;  ///< Those to read, if the table has keys.
  std::vector<Output> outputs;             ///< May be empty.
  std::unique_ptr<Handler> handler;        ///< If the table has one.
  std::vector<Predicate> predicates;       ///< For the handler.
};

/// A SELECT for DuckDB that gives those outputs in the table's types, whatever each partition's
/// format and columns are. Throws for a table that Skep cannot read, even if it has no files.
std::string scan_table(Context& context, const ScanRequest& request);

}  // namespace skep::query
