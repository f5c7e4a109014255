#pragma once

#include <skep/hms/objects_types.h>

#include <vector>

#include "base/settings_query.h"
#include "query/syntax/write.h"
#include "query/value/type.h"

namespace skep::query {

/// As the catalog stores it.
hms::FieldSchema stored_column(const Field& column);

/// Sets the classes that `STORED AS` names, and leaves the rest.
void set_format(hms::StorageDescriptor& storage, const ast::Storage& clauses);

/// What Hive stores for those clauses and columns, with no location.
hms::StorageDescriptor new_storage(const ast::Storage& clauses, const std::vector<Field>& columns,
                                   const QuerySettings& settings);

}  // namespace skep::query
