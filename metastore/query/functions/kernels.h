#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "query/functions/functions.h"

// Makes a function for DuckDB of one that computes a single row.
namespace skep::query {
namespace kernels {

template <class T>
void put(Column& column, size_t row, const T& result) {
  if constexpr (std::is_same_v<T, Value>) {
    column.set_value(row, result);
  } else if constexpr (std::is_same_v<T, std::string>) {
    column.set<std::string_view>(row, result);
  } else {
    column.set<T>(row, result);
  }
}

template <class T>
void put(Column& column, size_t row, const std::optional<T>& result) {
  if (result) {
    put(column, row, *result);
  } else {
    column.set_null(row);
  }
}

template <class T>
T fetch(const Column& column, size_t row) {
  if constexpr (std::is_same_v<T, Value>) {
    return column.value(row);
  } else {
    return column.get<T>(row);
  }
}

template <class Row, class Result, class... Parameters>
Kernel strict(Row compute, Result (Row::* /*signature*/)(Parameters...) const) {
  return [compute = std::move(compute)](std::span<const Column> in, Column& out, size_t rows) {
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      for (size_t row = 0; row < rows; ++row) {
        if ((in[kIndex].is_null(row) || ...)) {
          out.set_null(row);
        } else {
          put(out, row, compute(fetch<std::remove_cvref_t<Parameters>>(in[kIndex], row)...));
        }
      }
    }(std::index_sequence_for<Parameters...>());
  };
}

}  // namespace kernels

/// A function that is null if any argument is. The parameters of `compute` are as for
/// `Column::get`, or `const Value&`. It returns one of those, a string, or an optional of either
/// for null. The C++ types must be exactly those of `arguments` and `result`. It runs on many
/// threads at once.
template <class Row>
Term row_function(const Call& call, Type result, const std::vector<Term>& arguments, Row compute) {
  return call.environment.execution.call(call.name, std::move(result), arguments,
                                         kernels::strict(std::move(compute), &Row::operator()));
}

/// Slower, but for any number of arguments of any types, and it sees nulls.
inline Term value_function(const Call& call, Type result, const std::vector<Term>& arguments,
                           std::function<Value(const Value::List&)> compute) {
  return call.environment.execution.call(
      call.name, std::move(result), arguments,
      [compute = std::move(compute)](std::span<const Column> in, Column& out, size_t rows) {
        Value::List values(in.size());
        for (size_t row = 0; row < rows; ++row) {
          for (size_t i = 0; i < in.size(); ++i) values[i] = in[i].value(row);
          out.set_value(row, compute(values));
        }
      });
}

/// One that DuckDB computes. It is constant if the call's arguments are.
inline Term native_function(const Call& call, Type result, std::string sql) {
  return {.type = std::move(result),
          .sql = std::move(sql),
          .is_constant = std::ranges::all_of(call.arguments, &Term::is_constant)};
}

}  // namespace skep::query
