#pragma once

#include <skep/error.h>

#include <optional>
#include <string_view>

namespace skep::detail {

/// The Thrift exception being handled, if a server sent it. Otherwise the connection has failed.
std::optional<Error> error_from_server();

/// For the failures that Hive tells apart by their text alone.
inline bool mentions(const Error& error, std::string_view text) {
  return std::string_view(error.what()).find(text) != std::string_view::npos;
}

}  // namespace skep::detail
