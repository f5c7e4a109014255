#pragma once

#include <string>
#include <vector>

#include "catalog/context.h"
#include "model/names.h"

namespace skep::catalog {

/// The tables whose own directory, or a partition's, may be `location`, hold it or lie in it.
std::vector<TableName> tables_at(const Context& context, const std::string& location);

}  // namespace skep::catalog
