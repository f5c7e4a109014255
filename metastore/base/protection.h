#pragma once

#include <skep/site_files.h>

#include <vector>

namespace skep {

/// Throws if the properties ask for a protection that Skep lacks. Ignoring such a key would leave
/// open a catalog that its operator believes to be protected.
void refuse_missing_protection(const std::vector<Property>& properties);

bool is_protection_key(std::string_view key);

}  // namespace skep
