#pragma once

#include "catalog/context.h"
#include "model/capabilities.h"

namespace skep::catalog {

/// What Hive 4 does to a new table, if the settings ask for it: a managed one that is not
/// transactional becomes external, with files that still go when it is dropped. It also throws
/// where Hive 4 would. The table must be normalized.
void translate(const Context& context, const ProcessorCapabilities& client, hms::Table& table);

}  // namespace skep::catalog
