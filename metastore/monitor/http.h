#pragma once

#include <openssl/types.h>

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace skep::monitor {

/// What a request has to show for itself. It is valid only during the call that gets it.
struct Credentials {
  std::string_view authorization;  ///< The header; empty if there is none.
  X509* certificate = nullptr;     ///< The peer's, if it sent one and it was verified.
  std::string_view address;
};

/// The parameters of a URL, decoded.
using Query = std::map<std::string, std::string, std::less<>>;

struct Request {
  std::string path;
  Query query;
  std::string host;  ///< The header; empty if there is none.
  Credentials credentials;
};

struct Response {
  int status = 200;
  std::string body;
  std::string_view type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
};

}  // namespace skep::monitor
