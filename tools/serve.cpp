#include <absl/cleanup/cleanup.h>

#include <memory>
#include <optional>

#include "base/log.h"
#include "catalog/housekeeping.h"
#include "command.h"
#include "monitor/monitor.h"
#include "server/listener.h"
#include "serving.h"

namespace skep::tools {

int serve(const Arguments& arguments) {
  const ServerProcess process;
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
  log::info(absl::StrCat("serving thrift://", listener.authority(), ", ", metastore.description()));
  process.wait_for_stop();
  return 0;
}

}  // namespace skep::tools
