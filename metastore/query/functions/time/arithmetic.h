#pragma once

#include "query/functions/functions.h"

namespace skep::query {

/// `+`, `-`, `positive` or `negative`, where an operand is a date, a timestamp or an interval.
Term time_arithmetic(const Call& call);

}  // namespace skep::query
