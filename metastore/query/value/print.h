#pragma once

#include <string>
#include <string_view>

#include "query/value/type.h"
#include "query/value/value.h"

namespace skep::query {

/// As Hive's command line prints a column: `NULL`, `1.0E7`, a padded char, `{"a":[1,null]}`.
void append_printed(std::string& out, const Value& value, const Type& type);
std::string printed(const Value& value, const Type& type);

/// In quotes, and with any bytes that are not UTF-8 as they are. Hive's writers differ in the
/// letter case of `\u001f`.
void append_json_string(std::string& out, std::string_view text, bool has_upper_hex = false);

/// How one kind of JSON writes the parts of a nested value.
struct JsonStyle {
  void (*name)(std::string& out, std::string_view name);
  void (*key)(std::string& out, const Value& key, const Type& type);
  void (*member)(std::string& out, const Value& member, const Type& type);
};

/// An array, a map or a struct.
void append_json_members(std::string& out, const Value::List& members, const Type& type,
                         const JsonStyle& style);

}  // namespace skep::query
