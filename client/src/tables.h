#pragma once

#include "link.h"

// What the calls on partitions need of those on tables.
namespace skep::detail {

/// A table as it is stored, whatever the program's capabilities. For the library's own use.
hms::Table stored_table(Link& link, const std::string& database, const std::string& table);

hms::EnvironmentContext context_for(const DropOptions& options);
hms::EnvironmentContext context_for(const AlterOptions& options);

}  // namespace skep::detail
