#pragma once

#include <functional>
#include <string>
#include <vector>

#include "query/context/context.h"

namespace skep::query {

/// A table or partition, and a directory that it keeps its files in.
struct DirectoryUser {
  const hms::Table& table;
  const hms::Partition* partition;
  std::string location;
};

/// Visits all whose directories are, hold or lie in one of `locations`, and others too. Only Skep
/// has an index for this: of a Hive Metastore it visits every table and partition.
void visit_users(Context& context, const std::vector<std::string>& locations,
                 const std::function<void(const DirectoryUser&)>& visit);

}  // namespace skep::query
