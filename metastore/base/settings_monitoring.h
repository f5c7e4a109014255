#pragma once

#include "base/setting_types.h"

namespace skep {

struct MonitoringSettings {};

}  // namespace skep
