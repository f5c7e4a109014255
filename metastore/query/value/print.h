#pragma once

#include <string>

#include "query/value/type.h"
#include "query/value/value.h"

namespace skep::query {

/// As Hive's command line prints a column: `NULL`, `1.0E7`, a padded char, `{"a":[1,null]}`.
void append_printed(std::string& out, const Value& value, const Type& type);
std::string printed(const Value& value, const Type& type);

}  // namespace skep::query
