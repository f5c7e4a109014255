#pragma once

#include <string>
#include <vector>

#include "model/parameters.h"

// The parameter COLUMN_STATS_ACCURATE, which tells engines whether they may answer a query from
// statistics alone: {"BASIC_STATS":"true","COLUMN_STATS":{"id":"true"}}.
namespace skep {

inline constexpr const char* kAccuracy = "COLUMN_STATS_ACCURATE";

/// Row and file counts. If they are not accurate, neither is any column.
void set_counts_accurate(Parameters& parameters, bool accurate);

/// Under transactions no statistics are accurate for every reader: they may count rows that are not
/// committed.
inline bool has_doubtful_accuracy(const Parameters& table) { return is_transactional(table); }

/// For the parameters of `table` or of one of its partitions, as they are read.
void hide_doubtful_accuracy(const Parameters& table, Parameters& parameters);

/// Returns whether that changed them.
bool set_columns_accurate(Parameters& parameters, const std::vector<std::string>& columns,
                          bool accurate);

}  // namespace skep
