#pragma once

#include <filesystem>

namespace skep {

/// Makes a local directory and its parents. Each new one gets the mode and the group of the one
/// above it, so that an engine that runs as another user can write there. Throws
/// `std::runtime_error` if it cannot.
void make_directories_like_parent(const std::filesystem::path& path);

}  // namespace skep
