#pragma once

#include <string>

#include "catalog/caller.h"
#include "catalog/context.h"
#include "store/partitions.h"

// What adding, altering and renaming partitions have in common.
namespace skep::catalog {

/// Checks the values of a partition that is to be added or renamed, and returns its name.
std::string new_partition_name(const Caller& caller, const store::TableOutline& table,
                               const std::vector<std::string>& values);

/// Throws if the partition says that it belongs to another table.
void check_belongs_to(const store::TableOutline& table, const hms::Partition& partition);

/// Gives a record what a client may set, but for its name, location and parameters.
void copy_definition(const hms::Partition& from, store::LayoutWriter& layouts,
                     store::PartitionRecord& record);

/// The same for a partition that exists; statistics that no longer fit its columns are discarded.
void redefine(Transaction& transaction, const hms::Partition& from, store::LayoutWriter& layouts,
              store::PartitionRecord& record);

}  // namespace skep::catalog
