#pragma once

#include <skep/hms/locks_types.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "catalog/trash.h"

// What the page and the commands' `--json` say alike.
namespace skep::monitor {

using Json = nlohmann::ordered_json;

/// `2024-01-31T12:00:00Z`
std::string format_time(std::int64_t seconds);

Json describe(const hms::ShowLocksResponseElement& lock);
Json describe(const catalog::Trash::Item& item);

}  // namespace skep::monitor
