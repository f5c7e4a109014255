#pragma once

#include <skep/hms/objects_types.h>

#include "model/parameters.h"

// What every handler reads alike from its table's definition.
namespace skep::query {

/// The table's parameters, and then its SerDe's.
inline Parameters handler_properties(const hms::Table& table) {
  Parameters properties = table.parameters;
  properties.insert(table.sd.serdeInfo.parameters.begin(), table.sd.serdeInfo.parameters.end());
  return properties;
}

/// Either sign is enough, since this guards rows on a server from being dropped.
inline bool has_external_rows(const hms::Table& table) {
  return is_external(table.parameters) || table.tableType == table_type::kExternal;
}

}  // namespace skep::query
