#include "query/engine/spill.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <random>

#include "base/error.h"

namespace skep::query {
namespace {

namespace fs = std::filesystem;

constexpr off_t kLastNumber = off_t{1} << 62U;

[[noreturn]] void cannot_use(const std::string& path) {
  fail(ErrorKind::kFailed, "cannot use ", path, ": ", std::generic_category().message(errno),
       "; see skep.sql.spill.dir");
}

/// Not valid unless it is a directory of this user's that nobody else may enter.
FileDescriptor open_private(const std::string& path) {
  FileDescriptor directory(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  const bool is_private = directory.valid() && ::fstat(directory.get(), &status) == 0 &&
                          status.st_uid == ::geteuid() &&
                          (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
  return is_private ? std::move(directory) : FileDescriptor(-1);
}

/// Takes the lock until the file is closed, unless another has it.
bool claim(const FileDescriptor& claims, off_t number) {
  struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
  return ::fcntl(claims.get(), F_OFD_SETLK, &byte) == 0;
}

}  // namespace

SpillPlace::SpillPlace(const std::string& parent) {
  std::string home = (parent.empty() ? fs::temp_directory_path() : fs::path(parent)) /
                     absl::StrCat(".skep-spill-", ::geteuid());
  ::mkdir(home.c_str(), S_IRWXU);
  home_ = open_private(home);
  std::random_device random;
  const off_t number = std::uniform_int_distribution<off_t>(0, kLastNumber)(random);
  claims_ = FileDescriptor(
      ::openat(home_.get(), "claims", O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  shares_home_ = claim(claims_, number);
  if (!shares_home_) {
    // Another user has taken the name, or the file system has no locks.
    home += "-XXXXXX";
    if (::mkdtemp(home.data()) == nullptr) cannot_use(home);
    home_ = open_private(home);
  }
  // The cleaners of temporary directories pass over one that is locked.
  ::flock(home_.get(), LOCK_SH | LOCK_NB);
  path_ = fs::path(home) / absl::StrCat(number);
  if (shares_home_) remove_abandoned();
}

SpillPlace::~SpillPlace() {
  std::error_code ignored;
  fs::remove_all(shares_home_ ? path_ : path_.parent_path(), ignored);
}

void SpillPlace::remove_abandoned() const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_.parent_path(), ignored)) {
    off_t number = 0;
    if (absl::SimpleAtoi(entry.path().filename().string(), &number) && claim(claims_, number))
      fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace skep::query
