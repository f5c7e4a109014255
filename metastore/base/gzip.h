#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace skep {

/// In the format of a .gz file, compressed for speed.
std::string gzip(std::string_view bytes);

void gzip_file(const std::filesystem::path& source, const std::filesystem::path& target);
/// Throws if the source is cut short or fails its checksum.
void gunzip_file(const std::filesystem::path& source, const std::filesystem::path& target);
/// Up to `size` bytes of what the file holds; none if it is not gzipped.
std::string gunzip_start(const std::filesystem::path& file, size_t size);

}  // namespace skep
