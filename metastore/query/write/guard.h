#pragma once

#include <string>
#include <vector>

#include "query/context/context.h"

namespace skep::query {

/// A directory that is about to be cleared, and the table or partition whose own it is, if any.
struct Clearing {
  std::string location;
  Target owner;
};

/// Throws, naming it, if one of them is or holds the directory of another table or partition, a
/// database, the warehouse, the store or the user's home.
void check_may_clear(Context& context, const std::vector<Clearing>& clearings);

/// HiveServer2 uses files with its own rights. So before a client adds or takes files at a location
/// that it has named, this throws unless the catalog lets it write to each table that is there.
/// `writer` is the table that the statement holds a lock on, if any.
void check_may_change(Context& context, const std::vector<std::string>& locations,
                      const Target& writer = {});

}  // namespace skep::query
