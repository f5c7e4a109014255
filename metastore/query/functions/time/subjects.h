#pragma once

#include <vector>

#include "query/functions/functions.h"

// The rows that `time_functions` adds to its own.
namespace skep::query {

/// Those that take a part of a date or a time, or round it down to one.
std::vector<Function> time_part_functions();

/// Those that take one of Java's patterns.
std::vector<Function> time_pattern_functions();

}  // namespace skep::query
