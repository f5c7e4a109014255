#pragma once

#include <string>
#include <vector>

namespace skep::transfer {

struct Options {
  std::string databases = "*";  ///< A pattern, for every catalog.
  /// Whose column statistics to look for, besides the usual ones. No call lists them.
  std::vector<std::string> engines;
  bool only_compares = false;
};

}  // namespace skep::transfer
