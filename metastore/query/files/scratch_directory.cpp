#include "query/files/scratch_directory.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "base/error.h"

namespace skep::query {

ScratchDirectory::ScratchDirectory(std::string_view prefix, std::string_view purpose)
    : path_(std::filesystem::temp_directory_path() / absl::StrCat(prefix, "XXXXXX")) {
  if (::mkdtemp(path_.data()) == nullptr) {
    fail(ErrorKind::kFailed, "Cannot make a directory for ", purpose, ", ", path_, ": ",
         std::generic_category().message(errno));
  }
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace skep::query
