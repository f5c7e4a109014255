#include "base/temporary_file.h"

#include <cstdlib>
#include <system_error>

#include "base/error.h"
#include "base/log.h"

namespace skep {
namespace {

[[noreturn]] void failed() { temporary_file_failed(std::generic_category().message(errno)); }

FileDescriptor nameless_file() {
  std::string path = temporary_directory() + "/.skep-reply-XXXXXX";
  FileDescriptor file(::mkstemp(path.data()));
  if (!file.valid()) failed();
  ::unlink(path.c_str());
  return file;
}

}  // namespace

std::string temporary_directory() {
  const char* named = std::getenv("TMPDIR");
  return named == nullptr || *named == '\0' ? "/tmp" : named;
}

void temporary_file_failed(std::string_view cause) {
  const std::string message =
      absl::StrCat("cannot use a temporary file in ", temporary_directory(), " (TMPDIR): ", cause);
  log::error(message);
  fail(ErrorKind::kFailed, message);
}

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
