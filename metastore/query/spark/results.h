#pragma once

#include <string>
#include <vector>

#include "query/plan/plan.h"

// Spark leaves a query's rows in a directory, as Parquet, and they are read from there.
namespace skep::query::spark {

/// Whether a column of that type can come back.
bool can_return(const Type& type);

/// The statement that writes them. `columns` is empty if they are not known.
std::string writing_statement(const std::string& query, const std::vector<Field>& columns,
                              const std::string& directory);

/// Reads them in order, and in the types of `columns`, or with none, in Spark's. It has no
/// headings.
Plan reading_plan(Context& context, std::vector<Field> columns, const std::string& directory);

}  // namespace skep::query::spark
