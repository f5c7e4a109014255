#pragma once

#include "query/functions/decimals.h"
#include "query/functions/functions.h"

namespace skep::query {

/// Of the call's two arguments. Integers wrap, and a division by zero is null.
Term arithmetic(const Call& call, Operation operation);

/// `DIV`.
Term integer_division(const Call& call);

/// `positive` or `negative`, by the call's name.
Term signed_number(const Call& call);

/// The argument if it is a number or a bare null, or as a double if it is text. Else it throws.
Term as_number(const Call& call, size_t index);

}  // namespace skep::query
