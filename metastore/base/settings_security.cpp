#include "base/settings.h"

namespace skep {

std::vector<Setting> security_settings() {
  using enum Exposure;
  return {};
}

}  // namespace skep
