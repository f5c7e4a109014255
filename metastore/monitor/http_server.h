#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "monitor/http.h"

namespace skep::monitor {

/// Serves GET and HEAD, with one request to a connection. It reads no request's body.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  struct Options {
    std::string host;
    int port = 0;
    std::function<void(SSL_CTX*)> configure_tls;
    /// For a request to arrive, and as long again for its response to be taken.
    std::chrono::milliseconds time_limit = std::chrono::seconds(10);
  };

  /// Takes the port, or throws. Clients that connect wait until `start`.
  explicit HttpServer(const Options& options);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Closes idle connections, and waits for running handlers.
  ~HttpServer();

  [[nodiscard]] int port() const { return port_; }
  /// `http://HOST:PORT` or `https://HOST:PORT`, with the port that was taken.
  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] bool is_on_loopback() const;

  /// Several threads may call `handler` at once. If it throws, that is logged and the status is
  /// 500.
  void start(Handler handler);

 private:
  class Engine;

  std::unique_ptr<Engine> engine_;
  int port_ = 0;
  std::string url_;
  std::jthread acceptor_;
};

/// Whether the text is an IPv4 or IPv6 address of the loopback interface.
bool is_loopback_address(const std::string& text);

}  // namespace skep::monitor
