#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/scan/parts.h"

namespace skep::query {

/// Where a SELECT finds a scan's outputs.
struct ScanSource {
  std::string from;
  std::vector<std::string> outputs;
};

/// DuckDB's own Parquet reader, which filters as it reads. Nothing unless the files are local and
/// it is sure to give the rows that ours would.
std::optional<ScanSource> direct_parquet(const TableScan& scan, const Files& files);

}  // namespace skep::query
