#pragma once

#include "base/settings.h"

namespace skep::security {

/// The settings with HiveServer2's TLS and logins in the place of the metastore's, for use with
/// `kHiveServer2Logins`. Throws if one has a value that means nothing.
Settings with_hiveserver2_logins(const Settings& settings);

}  // namespace skep::security
