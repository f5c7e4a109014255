#pragma once

#include <vector>

#include "query/functions/functions.h"

// The rows that `aggregate_functions` adds to its own.
namespace skep::query {

std::vector<Function> statistics_functions();
std::vector<Function> percentile_functions();
std::vector<Function> window_functions();

}  // namespace skep::query
