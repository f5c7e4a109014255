#pragma once

#include <atomic>
#include <string>

#include "monitor/activity.h"
#include "monitor/http_server.h"
#include "server/listener.h"

namespace skep::monitor {

/// The HTTP port: health checks, metrics and the web page.
class Monitor {
 public:
  /// Takes the port that the settings name, or throws. Clients that connect wait until `start`.
  explicit Monitor(const Settings& settings);

  [[nodiscard]] int port() const { return http_.port(); }
  [[nodiscard]] const std::string& url() const { return http_.url(); }

  /// Both must outlive this. The listener must have started: its logins hold here too.
  void start(const server::Metastore& metastore, server::Listener& listener);

  /// From now on it is not ready. Everything else is served until it is destroyed.
  void note_stopping() { is_stopping_ = true; }

 private:
  [[nodiscard]] Response respond(const Request& request) const;
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] bool is_own_host(const std::string& header) const;
  [[nodiscard]] Response respond_with_data(const Request& request) const;

  std::string host_;
  const server::Metastore* metastore_ = nullptr;
  server::Listener* listener_ = nullptr;
  const security::Authenticator* authenticator_ = nullptr;
  std::atomic<bool> is_stopping_ = false;
  bool checks_host_ = false;
  Activity activity_;
  HttpServer http_;  ///< Last, so that its threads end first.
};

}  // namespace skep::monitor
