#include "base/settings.h"

namespace skep {

std::vector<Setting> monitoring_settings() {
  using enum Exposure;
  return {
      {{"skep.http.port"},
       &Settings::http_port,
       "",
       kPrivate,
       "The port for health checks, metrics and the web page. With none, there is no HTTP."},
      {{"skep.log.format"},
       &Settings::log_format,
       "text",
       kPrivate,
       "The form of the server's log: `text` or `json`."},
      {{"skep.log.slow.call"},
       &Settings::slow_call,
       "2s",
       kPrivate,
       "A call that takes this long is logged. With 0, every call is."},
  };
}

}  // namespace skep
