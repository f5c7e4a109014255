#pragma once

#include "query/functions/functions.h"

namespace skep::query {

/// `round` or `bround`, by the call's name.
Term round_number(const Call& call);

/// `floor`, or else `ceil`, by the call's name.
Term whole_number(const Call& call);

/// `trunc(number[, digits])`
Term truncate_number(const Call& call);

}  // namespace skep::query
