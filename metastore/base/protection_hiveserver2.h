#pragma once

#include <skep/site_files.h>

#include <vector>

namespace skep {

/// As `refuse_missing_protection`, for the keys that only HiveServer2 would have obeyed.
void refuse_missing_hiveserver2_protection(const std::vector<Property>& properties);

}  // namespace skep
