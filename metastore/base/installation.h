#pragma once

#include <filesystem>
#include <string_view>

namespace skep {

/// A file in `lib/skep`, beside the `bin` that holds this program whatever link started it. The
/// build directory and the archive have the same layout.
std::filesystem::path installed_file(std::string_view name);

}  // namespace skep
