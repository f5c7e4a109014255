#pragma once

#include <skep/hms/objects_types.h>
#include <string>
#include <string_view>
#include <vector>

namespace skep {

/// A type's name in lower case, without parameters or members: `decimal` for `DECIMAL(9,2)`.
std::string base_type(std::string_view type);

/// Whether `type` is a Hive column type. As in Hive, it must start in lower case. A struct's
/// members are not looked at, because engines write field names into it without quoting.
bool is_valid_type(std::string_view type);

/// Whether files written as `from` can be read as `to`, by Hive's rules.
bool is_compatible_change(std::string_view from, std::string_view to);

std::vector<std::string> column_names(const std::vector<hms::FieldSchema>& columns);

bool is_string_type(std::string_view base);
bool is_integer_type(std::string_view base);

}  // namespace skep
