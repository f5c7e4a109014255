#pragma once

#include "store/transaction.h"

namespace skep::store {

/// A line for each table, column, index or view of the latest schema that is missing, and for each
/// kind of row that refers to something that is not there. Nothing if the store is sound.
std::vector<std::string> find_faults(const Snapshot& snapshot);

}  // namespace skep::store
