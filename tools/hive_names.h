#pragma once

#include <string>
#include <vector>

namespace skep::tools {

/// The arguments of `skep` that mean what these do. Under the name `hive` or `schematool` the
/// program takes Hive's flags. Throws `kInvalidInput` for one that it does not know.
std::vector<std::string> as_skep_arguments(const std::string& program,
                                           std::vector<std::string> words);

}  // namespace skep::tools
