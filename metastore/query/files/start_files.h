#pragma once

// What the runner and HiveServer2 read at the start, beside the client's `read_site_files`.

#include <skep/site_files.h>

#include <set>
#include <string>
#include <vector>

namespace skep::query {

/// Those of `hiveserver2-site.xml`, if there is one.
std::vector<Property> read_hiveserver2_site();

/// The `.hiverc` files that exist, in the order in which they run.
std::vector<std::string> start_scripts();

/// All of these and the other site files, and where each could be put for a later start to read it.
std::set<std::string> start_files();

}  // namespace skep::query
