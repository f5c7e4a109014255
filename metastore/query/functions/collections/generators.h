#pragma once

#include <vector>

#include "query/functions/functions.h"

namespace skep::query {

/// The rows of `collection_functions` that make rows.
std::vector<Function> generator_functions();

}  // namespace skep::query
