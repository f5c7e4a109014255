#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/api.h"

namespace skep::test {

using Json = nlohmann::json;

struct HttpOptions {
  Strings headers;
  std::string body;  ///< With one, it is a POST.
  std::string trusted_certificate;
  std::string own_certificate;
  std::string own_key;
};

struct HttpReply {
  long status = 0;  ///< Zero if no reply came.
  std::string headers;
  std::string body;
};

HttpReply fetch(const std::string& url, const HttpOptions& options = {});

/// The value of `name{labels}` in Prometheus's text, or -1 if it is not there.
double series_in(const std::string& text, const std::string& series);

std::string http_url(const Server& server);

/// A fresh server with an HTTP port.
struct Monitored : Fixture {
  explicit Monitored(Strings settings = {});

  [[nodiscard]] HttpReply get(const std::string& path) const { return fetch(url + path); }
  /// What the page is given for `/api/REQUEST`.
  [[nodiscard]] Json data(const std::string& request) const;
  [[nodiscard]] double series(const std::string& name) const;
  /// A call is counted only after its reply has left, so this waits.
  [[nodiscard]] bool reaches(const std::string& name, double value) const;

  std::string url;
};

}  // namespace skep::test
