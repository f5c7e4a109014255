#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace skep::query {

__extension__ using Int128 = __int128;

/// One value, which means something only beside its `Type`. For constants and for what is nested;
/// loops over many rows use `Column`.
///
///     integers                  int64_t
///     float, double             double
///     decimal                   Int128, unscaled
///     string, varchar, binary   string, which need not be valid UTF-8
///     char                      string, without its trailing spaces
///     date                      int64_t, days since 1970 in the proleptic Gregorian calendar
///     timestamp                 Int128, nanoseconds since 1970 on a clock with no zone
///     interval_year_month       int64_t, months
///     interval_day_time         Int128, nanoseconds
///     array, struct             List
///     map                       List of entries, each a List of its key and its value
struct Value {
  using List = std::vector<Value>;

  bool operator==(const Value&) const = default;

  [[nodiscard]] bool is_null() const { return data.index() == 0; }
  [[nodiscard]] bool boolean() const { return std::get<bool>(data); }
  [[nodiscard]] std::int64_t integer() const { return std::get<std::int64_t>(data); }
  [[nodiscard]] double real() const { return std::get<double>(data); }
  [[nodiscard]] Int128 wide() const { return std::get<Int128>(data); }
  [[nodiscard]] const std::string& text() const { return std::get<std::string>(data); }
  [[nodiscard]] const List& list() const { return std::get<List>(data); }

  std::variant<std::monostate, bool, std::int64_t, double, Int128, std::string, List> data;
};

}  // namespace skep::query
