#pragma once

#include "base/setting_types.h"

namespace skep {

struct StorageSettings {
  std::string default_file_system;
};

}  // namespace skep
