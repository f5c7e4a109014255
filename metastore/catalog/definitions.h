#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <vector>

#include "catalog/context.h"
#include "store/databases.h"
#include "store/partitions.h"
#include "store/tables.h"

// Checks on what clients send, and the defaults that Hive fills in. Nothing here reads storage.
namespace skep::catalog {

/// The names that a definition gives itself.
TableName name_of(const hms::Table& table);
TableName table_of(const hms::Partition& partition);

/// `kind` is the word in Hive's message: "catalog", "database" or "object".
void check_new_name(std::string_view name, std::string_view kind, bool allow_special_characters);

/// For a create and an alter. It leaves a missing location missing.
void normalize_table(const Warehouse& warehouse, hms::Table& table);

/// Leaves a missing location missing.
void normalize_partition(const Warehouse& warehouse, const store::TableOutline& table,
                         hms::Partition& partition);

std::string default_table_location(const store::DatabaseRecord& database, const TableName& name,
                                   const Parameters& table);

/// The columns of `before` that `after` lacks or gives another type: their statistics are void.
std::vector<std::string> outdated_columns(const std::vector<hms::FieldSchema>& before,
                                          const std::vector<hms::FieldSchema>& after);

/// Throws `Interference` unless the table is still the one that was read, with its directories.
store::TableOutline require_same_table(const Snapshot& snapshot, const store::TableOutline& read);

/// The same for a partition. Returns it as it is now.
store::PartitionRecord require_same_partition(const Snapshot& snapshot, std::int64_t table_id,
                                              const store::PartitionRecord& read);

/// For a database that names no location.
void place_by_default(const Context& context, const hms::Catalog& catalog, hms::Database& database);

/// A partition's location, taken as under its table's if it is relative. Hive refuses such a one
/// for a new partition, but stores it in an alter.
std::string anchored_location(const store::TableOutline& table, const std::string& location);

/// For an alter. Clients before Hive 3, such as Spark, know of no type and send the name alone.
void inherit_owner_type(hms::Table& after, const hms::Table& before);

}  // namespace skep::catalog
