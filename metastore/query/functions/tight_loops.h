#pragma once

#include <cstring>

#include "query/functions/functions.h"

namespace skep::query {

/// Like `row_function`, for two arguments that are both held as `T`, and a `compute` that is safe
/// with any bits. It computes null rows too, so its loop has no branch.
template <class T, class Row>
Term total_function(const Call& call, Type result, const std::vector<Term>& arguments,
                    Row compute) {
  return call.environment.execution.call(
      call.name, std::move(result), arguments,
      [compute](std::span<const Column> in, Column& out, size_t rows) {
        const T* left = in[0].data<T>();
        const T* right = in[1].data<T>();
        auto* results = out.data<std::byte>();
        for (size_t row = 0; row < rows; ++row) {
          const auto value = compute(left[row], right[row]);
          std::memcpy(results + (row * sizeof value), &value, sizeof value);
        }
        if (!in[0].may_have_nulls() && !in[1].may_have_nulls()) return;
        for (size_t row = 0; row < rows; ++row) {
          if (in[0].is_null(row) || in[1].is_null(row)) out.set_null(row);
        }
      });
}

/// Calls `use` with a zero of the C++ type that holds integers of that kind.
template <class Use>
Term with_integer_type(Kind kind, Use use) {
  switch (kind) {
    case Kind::kTinyint:
      return use(std::int8_t{});
    case Kind::kSmallint:
      return use(std::int16_t{});
    case Kind::kInt:
      return use(std::int32_t{});
    default:
      return use(std::int64_t{});
  }
}

}  // namespace skep::query
