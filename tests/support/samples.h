#pragma once

#include <skep/hms/objects_types.h>
#include <skep/hms/statistics_types.h>

#include <string>
#include <vector>

// Small valid objects, for tests to change as they need.
namespace skep::test {

using Columns = std::vector<hms::FieldSchema>;
using Strings = std::vector<std::string>;

hms::FieldSchema column(const std::string& name, const std::string& type);

hms::Database sample_database(const std::string& name, const std::string& location = "");

/// A managed text table with the columns `id int` and `name string`.
hms::Table sample_table(const std::string& database, const std::string& name,
                        const Columns& keys = {});

hms::Table at(hms::Table table, const std::string& location);
/// As Spark and Iceberg keep schemas there: `schema.part.0` and so on, of 4 KB each.
hms::Table with_long_parameters(hms::Table table, int parts = 10);
hms::Table external(hms::Table table);

/// With the table's storage, at its default place unless given a location.
hms::Partition sample_partition(const hms::Table& table, const Strings& values,
                                const std::string& location = "");

hms::Function sample_function(const std::string& database, const std::string& name);

hms::ColumnStatisticsObj integer_statistics(const std::string& column, std::int64_t low,
                                            std::int64_t high);

/// Of the table, or of the partition if one is named.
hms::ColumnStatistics statistics_of(const hms::Table& table,
                                    const std::vector<hms::ColumnStatisticsObj>& columns,
                                    const std::string& partition = "");

}  // namespace skep::test
