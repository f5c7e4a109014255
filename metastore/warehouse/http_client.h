#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace skep {

/// Requests on connections that it keeps. It follows no redirect and uses no proxy.
/// Thread-safe.
class HttpClient {
 public:
  struct Options {
    std::chrono::milliseconds timeout{};  ///< For silence, not for a whole request.
    std::string ca_file;
    std::string keytab;  ///< Without one, the tickets are those of the user's cache.
    std::string principal;
  };

  struct Request {
    std::string method;
    std::string url;
    std::string kerberos_host;  ///< If not empty, it logs in to `HTTP/` that host, by SPNEGO.
    std::string_view body;
  };

  struct Reply {
    long status = 0;   ///< 0 if none came.
    std::string body;  ///< Or why none came. That never shows the URL, which may hold a token.
    std::string redirect;
  };

  virtual ~HttpClient() = default;

  virtual Reply send(const Request& request) = 0;
};

}  // namespace skep
