#pragma once

#include <skep/options.h>

#include "base/settings.h"
#include "transfer/options.h"

// Copies a catalog between the store and the live metastore at `uris`, compares the two, and prints
// the outcome. Each returns whether everything was copied and is equal. Each throws if a side
// cannot be reached, and can then be run again.
namespace skep::transfer {

bool import_from(const std::string& uris, const ClientOptions& client, const Settings& settings,
                 Options options);

bool export_to(const std::string& uris, const ClientOptions& client, const Settings& settings,
               Options options);

}  // namespace skep::transfer
