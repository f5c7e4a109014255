#pragma once

#include "shop.h"

namespace skep::bench {

/// A few calls of one family. It leaves the catalog as it found it, so it can run any number of
/// times, and beside any other.
struct Script {
  std::string family;
  std::function<void(Shop&)> run;
};

std::vector<Script> object_scripts();
std::vector<Script> bookkeeping_scripts();

}  // namespace skep::bench
