#pragma once

#include <memory>
#include <string>

#include "warehouse/file_system.h"
#include "warehouse/streams.h"

// A failure throws `std::runtime_error`, with the cause alone as its text.
namespace skep::local {

FileSystem& file_system();

std::unique_ptr<InputFile> open_file(const std::string& path);
std::unique_ptr<OutputFile> create_file(const std::string& path);

}  // namespace skep::local
