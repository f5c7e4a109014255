#pragma once

#include "query/functions/functions.h"

namespace skep::query {

/// `+`, `-`, `positive` or `negative`, where an operand is a date, a timestamp or an interval.
Term time_arithmetic(const Call& call);

/// `internal_interval(unit, amount)`, for which `INTERVAL (amount) unit` stands.
Term make_interval(const Call& call);

}  // namespace skep::query
