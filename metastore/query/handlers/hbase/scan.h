#pragma once

#include <memory>
#include <vector>

#include "query/handlers/hbase/gateway.h"
#include "query/handlers/hbase/key_ranges.h"

namespace skep::query::hbase {

/// As in Hive, a row is given only if it has a cell of a wanted column, unless no wanted column is
/// in a cell.
Source scan_source(std::shared_ptr<const Mapping> mapping, Remote remote,
                   std::vector<KeyRanges> splits);

}  // namespace skep::query::hbase
