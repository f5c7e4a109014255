#pragma once

#include <thrift/TBase.h>

#include <nlohmann/json.hpp>

namespace skep::tools {

using Json = nlohmann::ordered_json;

/// A generated struct under its fields' own names. Unset fields are left out; enums are numbers.
Json to_json(const apache::thrift::TBase& value);

void print_json(const Json& json);

}  // namespace skep::tools
