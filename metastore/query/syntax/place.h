#pragma once

#include <cstddef>

#include "base/error.h"

namespace skep::query {

/// Where something stands in the text of a statement.
struct Place {
  int line = 1;
  int column = 0;    ///< From 0, as Hive counts.
  size_t begin = 0;  ///< In bytes. An expression's range covers all of it.
  size_t end = 0;
};

template <class... Parts>
[[noreturn]] void fail_at(const Place& place, ErrorKind kind, const Parts&... parts) {
  fail(kind, "line ", place.line, ":", place.column, " ", parts...);
}

}  // namespace skep::query
