#pragma once

#include <string>
#include <string_view>

namespace skep {

/// In the format of a .gz file, compressed for speed.
std::string gzip(std::string_view bytes);

}  // namespace skep
