#pragma once

#include <string_view>

#include "query/value/type.h"
#include "query/value/value.h"

namespace skep::query {

/// A whole cell, as LazyBinaryColumnarSerDe writes it. Throws if it is not of that type.
Value read_binary_cell(std::string_view cell, const Type& type);

}  // namespace skep::query
