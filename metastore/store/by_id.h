#pragma once

#include "sql/text.h"

namespace skep::store {

/// For a few rows that another index finds. With a plain `id`, PostgreSQL would read the whole
/// primary key to spare the sort.
inline constexpr sql::Text kFewById = " ORDER BY id + 0";

}  // namespace skep::store
