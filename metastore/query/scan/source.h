#pragma once

#include "query/engine/engine.h"
#include "query/scan/parts.h"

namespace skep::query {

/// Reads any table, in the order of its parts and files. It has a field for each output, and
/// `files` must outlive it.
Source table_source(TableScan scan, const Files& files);

}  // namespace skep::query
