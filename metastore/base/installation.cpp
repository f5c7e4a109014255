#include "base/installation.h"

namespace skep {

std::filesystem::path installed_file(std::string_view name) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe");
  return program.parent_path().parent_path() / "lib/skep" / name;
}

}  // namespace skep
