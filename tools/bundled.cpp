#include "bundled.h"

#include <sasl/sasl.h>

#include <cstdlib>

#include "base/installation.h"

namespace skep::tools {

void use_bundled_files() {
  const auto exists = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
  };
  // Not through SASL_PATH, which the programs that a script starts would inherit.
  std::string plugins = installed_file("sasl2");
  if (std::getenv("SASL_PATH") == nullptr && exists(plugins))
    sasl_set_path(SASL_PATH_TYPE_PLUGIN, plugins.data());

  // The system's rules come first, since they are kept up to date.
  const std::filesystem::path zones = installed_file("zoneinfo");
  if (!exists("/usr/share/zoneinfo/UTC") && exists(zones))
    ::setenv("TZDIR", zones.c_str(), /*replace=*/0);

  // conda's ncurses cannot read the system's descriptions, whose folders are named otherwise.
  const std::filesystem::path terminals = installed_file("terminfo");
  if (exists(terminals)) {
    const char* given = std::getenv("TERMINFO_DIRS");
    const std::string before = given == nullptr ? "" : std::string(given) + ":";
    ::setenv("TERMINFO_DIRS", (before + terminals.string()).c_str(), /*replace=*/1);
  }
}

}  // namespace skep::tools
