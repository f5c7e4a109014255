#include "serving.h"

#include <sys/resource.h>

#include <tuple>

namespace skep::tools {
namespace {

/// The usual soft limit of 1,024 would be the limit on connections.
void allow_all_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

ServerProcess::ServerProcess() {
  sigemptyset(&stop_signals_);
  sigaddset(&stop_signals_, SIGINT);
  sigaddset(&stop_signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals_, nullptr);
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  allow_all_descriptors();
}

void ServerProcess::wait_for_stop() const {
  int received = 0;
  sigwait(&stop_signals_, &received);
}

}  // namespace skep::tools
