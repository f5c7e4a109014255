#pragma once

// What only an import or an export asks of the store.

#include "store/views.h"

namespace skep::store {

/// The engines that have column statistics, up to a thousand.
std::vector<std::string> statistics_engines(const Snapshot& snapshot);

/// For one view alone.
void set_changed_rows(Transaction& transaction, std::int64_t view_id, const ViewSource& source);

}  // namespace skep::store
