#include "base/settings.h"

namespace skep {

std::vector<Setting> storage_settings() {
  using enum Exposure;
  return {
      {{"fs.defaultFS", "fs.default.name"},
       &Settings::default_file_system,
       "file:///",
       kPrivate,
       "The file system of a location that has no scheme."},
  };
}

}  // namespace skep
