#pragma once

#include "query/functions/functions.h"

// How the date and time functions take their arguments. Each throws if the type is not taken.
namespace skep::query {

/// Of text, a date or a timestamp. Text is read more strictly than by a cast.
Term date_argument(const Call& call, size_t index);

/// Of text, a date or a timestamp, by a cast to `kind`, which is one of the last two.
Term cast_time_argument(const Call& call, size_t index, Kind kind);

/// Of an integer no wider than int.
Term int_argument(const Call& call, size_t index);

/// Of a string, a char or a varchar.
Term string_argument(const Call& call, size_t index);

}  // namespace skep::query
