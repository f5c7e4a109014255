#include <absl/cleanup/cleanup.h>
#include <sys/resource.h>

#include <csignal>
#include <memory>

#include <optional>
#include "base/log.h"
#include "catalog/housekeeping.h"
#include "command.h"
#include "monitor/monitor.h"
#include "server/listener.h"

namespace skep::tools {
namespace {

/// Call before any thread starts, so that all inherit it and the signals wait for `sigwait`.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

/// The usual soft limit of 1,024 would be the limit on connections.
void allow_all_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

int serve(const Arguments& arguments) {
  const sigset_t stop_signals = block_stop_signals();
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  allow_all_descriptors();
  const Settings loaded = Settings::load(arguments.flags);
  log::configure(loaded);

  // The ports come first, so that a start that finds one busy leaves nothing behind.
  server::Listener listener(loaded.host, loaded.port.number);
  auto http = loaded.http_port.empty() ? nullptr : std::make_unique<monitor::Monitor>(loaded);
  server::Metastore metastore(loaded, sql::IfMissing::kCreate);
  std::optional<catalog::Housekeeping> housekeeping;
  if (!loaded.is_read_only) housekeeping.emplace(metastore.catalog());
  // Both ports use the metastore, so they close before it does. Probes are answered meanwhile.
  const absl::Cleanup close_ports = [&] {
    if (http) http->note_stopping();
    listener.stop();
    http.reset();
  };
  listener.start(metastore);
  if (http) {
    http->start(metastore, listener);
    log::info("monitoring at " + http->url());
  }
  log::info(absl::StrCat("serving ", listener.uri(), ", store ",
                         metastore.catalog().context.store.driver().url(), ", warehouse ",
                         metastore.settings().warehouse));
  int received = 0;
  sigwait(&stop_signals, &received);
  return 0;
}

}  // namespace skep::tools
