#pragma once

#include <string>
#include <string_view>

#include "query/value/type.h"
#include "query/value/value.h"

// DuckDB's spelling of types and values. Users' text reaches DuckDB only through here.
namespace skep::query {

/// A timestamp or a day-time interval is a HUGEINT, since DuckDB's own types lack either the years
/// or the nanoseconds. A struct's fields are named by `sql_field`. Throws for an opaque type.
std::string sql_type(const Type& type);

/// `f0`, `f1` and so on.
std::string sql_field(size_t index);

/// A name that is not one of ours, such as that of a column in a file.
std::string sql_name(std::string_view name);

/// A VARCHAR. Throws for text that is not UTF-8.
std::string sql_string(std::string_view text);

/// An expression of exactly `sql_type(type)`.
std::string sql_literal(const Value& value, const Type& type);

/// DuckDB's cast, not Hive's. It costs nothing where the type is already right.
std::string sql_cast(std::string_view sql, const Type& type);

}  // namespace skep::query
