#pragma once

#include "base/setting_types.h"

namespace skep {

struct MonitoringSettings {
  std::string http_port;  ///< Empty for none.
  std::string log_format;
  std::chrono::milliseconds slow_call{};
};

}  // namespace skep
