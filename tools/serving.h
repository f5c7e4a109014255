#pragma once

#include <csignal>

namespace skep::tools {

/// Readies the process to be a server. Make it before any thread starts, so that all of them leave
/// SIGINT and SIGTERM to `wait_for_stop`.
class ServerProcess {
 public:
  ServerProcess();

  void wait_for_stop() const;

 private:
  sigset_t stop_signals_{};
};

}  // namespace skep::tools
