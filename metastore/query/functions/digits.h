#pragma once

#include "query/functions/functions.h"

// Numbers and bytes in other bases than ten.
namespace skep::query {

Term binary_digits(const Call& call);
Term hex_digits(const Call& call);
Term bytes_of_hex(const Call& call);
Term convert_base(const Call& call);

/// `shiftleft`, `shiftright` or `shiftrightunsigned`, by the call's name.
Term shift_bits(const Call& call);

}  // namespace skep::query
