#include "base/settings.h"

namespace skep {

std::vector<Setting> monitoring_settings() {
  using enum Exposure;
  return {};
}

}  // namespace skep
