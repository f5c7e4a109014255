#pragma once

#include <skep/hms/objects_types.h>

#include <optional>
#include <vector>

#include "store/databases.h"

namespace skep::store {

std::optional<hms::Function> find_function(const Snapshot& snapshot, const DatabaseRecord& database,
                                           std::string_view name);
/// Those whose names have this start, in order of name.
std::vector<hms::Function> list_functions(const Snapshot& snapshot, const DatabaseRecord& database,
                                          const std::string& start = {});

/// In order of name.
std::vector<std::string> databases_with_functions(const Snapshot& snapshot,
                                                  std::string_view catalog);

void insert_function(Transaction& transaction, const DatabaseRecord& database,
                     const hms::Function& function);
void delete_function(Transaction& transaction, const DatabaseRecord& database,
                     std::string_view name);

}  // namespace skep::store
