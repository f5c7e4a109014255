#pragma once

#include <skep/hms/objects_types.h>

#include <string>

#include "warehouse/warehouse.h"

// Spark reads a data source table from its SerDe property `path`. Unless Hive could read the table
// too, its location is only a placeholder.
namespace skep::catalog {

/// Qualified. Empty if the table has none, or one that Skep could never reach.
std::string spark_path(const Warehouse& warehouse, const hms::Table& table);

/// That directory, if it is not the table's location anyway. It reads the local disk.
Directory spark_directory(const Warehouse& warehouse, const hms::Table& table);

}  // namespace skep::catalog
