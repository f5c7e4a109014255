#pragma once

#include <optional>
#include <string_view>

#include "monitor/http.h"

namespace skep::monitor {

/// A file of `page/`, by the path of its URL.
std::optional<Response> find_asset(std::string_view path);

}  // namespace skep::monitor
