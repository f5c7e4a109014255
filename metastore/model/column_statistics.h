#pragma once

#include <skep/hms/statistics_types.h>

namespace skep {

/// Whether the union holds exactly one kind of statistics.
bool is_well_formed(const hms::ColumnStatisticsData& data);

/// Makes `total` describe the rows of `more` as well. The count of distinct values becomes the
/// larger of the two, a lower bound, and sketches are dropped because they would describe only a
/// part. Returns false, changing nothing, if the two are of different kinds.
bool merge_statistics(hms::ColumnStatisticsData& total, const hms::ColumnStatisticsData& more);

}  // namespace skep
