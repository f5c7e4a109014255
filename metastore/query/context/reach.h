#pragma once

#include <skep/hms/objects_types.h>

#include <string>
#include <vector>

#include "query/context/context.h"

// The metastore makes, moves and deletes directories when a statement asks it to. So where files
// are confined, these throw if that would reach further than the statement itself may.
namespace skep::query {

/// Of a table that is about to be created.
void check_new_directory(Context& context, const hms::Table& table);

/// Before the table is dropped, truncated or renamed.
void check_own_directories(Context& context, const hms::Table& table);

/// The same for some of its partitions, whose files move even if it is external.
void check_partition_directories(Context& context, const hms::Table& table,
                                 const std::vector<std::string>& names);

}  // namespace skep::query
