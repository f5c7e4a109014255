#pragma once

#include <skep/client.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "query/value/type.h"
#include "query/value/value.h"

// Between the statistics of a column, the query that finds them, and the rows that show them.
namespace skep::query::ddl {

inline constexpr size_t kMeasures = 4;

bool has_statistics(const Type& type);

/// HiveQL aggregates of the column.
std::array<std::string, kMeasures> measures(const Field& column);

/// From their values over so many rows. With no rows they may all be null.
hms::ColumnStatisticsObj column_statistics(const Field& column, std::int64_t rows,
                                           std::span<const Value> measured, ServerKind server);

/// Sets one of them by its name in UPDATE STATISTICS, such as `numDVs`. Throws if a column of that
/// type has none such, or cannot have that value.
void set_statistic(hms::ColumnStatisticsData& data, const Type& type, const std::string& name,
                   const std::string& text);

/// For DESCRIBE FORMATTED, from `min` to `bitVector`.
std::vector<std::string> statistics_cells(const hms::ColumnStatisticsData& data);

}  // namespace skep::query::ddl
