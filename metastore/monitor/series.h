#pragma once

#include <string>

#include "base/settings.h"

namespace skep::monitor {

/// The process's metrics, in Prometheus's text format. It does not ask the store.
std::string prometheus_text(const Settings& settings, size_t open_connections);

}  // namespace skep::monitor
