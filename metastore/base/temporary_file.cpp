#include "base/temporary_file.h"

#include <cstdlib>
#include <filesystem>

#include "base/error.h"

namespace skep {
namespace {

[[noreturn]] void failed() {
  fail(ErrorKind::kFailed, "cannot keep a large reply in the temporary directory: ",
       std::generic_category().message(errno));
}

FileDescriptor nameless_file() {
  std::string path = std::filesystem::temp_directory_path() / ".skep-reply-XXXXXX";
  FileDescriptor file(::mkstemp(path.data()));
  if (!file.valid()) failed();
  ::unlink(path.c_str());
  return file;
}

}  // namespace

void TemporaryFile::append(std::string_view bytes) {
  if (!file_.valid()) file_ = nameless_file();
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0) failed();
    bytes.remove_prefix(static_cast<size_t>(written));
    size_ += static_cast<size_t>(written);
  }
}

void TemporaryFile::read(size_t offset, std::string& bytes) const {
  if (::pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
      std::ssize(bytes))
    failed();
}

}  // namespace skep
