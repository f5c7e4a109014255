#pragma once

#include <string>
#include <string_view>

namespace skep::wire {

/// The password or token in a file as editors save it: its first line, without a byte-order mark.
inline std::string secret_in(std::string_view contents) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  if (contents.starts_with(kMark)) contents.remove_prefix(kMark.size());
  return std::string(contents.substr(0, contents.find_first_of("\r\n")));
}

}  // namespace skep::wire
