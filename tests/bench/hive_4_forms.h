#pragma once

#include <string>

namespace skep::bench {

struct Hive4Form {
  std::string request;
  bool wraps_list = false;  ///< Whether its reply has a struct around what the old call returns.
};

/// The request that Hive 4.1's client sends where an older client sends this one.
Hive4Form as_hive_4(const std::string& old_request);

}  // namespace skep::bench
