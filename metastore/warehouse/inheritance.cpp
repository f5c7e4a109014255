#include "warehouse/inheritance.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string>
#include <system_error>

#include "base/file_descriptor.h"

namespace skep {
namespace {

/// One thread at a time is at each path, or a directory could inherit from a parent that another
/// thread has made but not yet given its mode.
class Turn {
 public:
  explicit Turn(std::string path) : path_(std::move(path)) {
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [&] { return taken_.insert(path_).second; });
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(mutex_);
    taken_.erase(path_);
    ended_.notify_all();
  }

 private:
  static inline std::mutex mutex_;
  static inline std::condition_variable ended_;
  static inline std::set<std::string> taken_;
  std::string path_;
};

[[noreturn]] void throw_error(int error) {
  throw std::runtime_error(std::generic_category().message(error));
}

/// Some file systems have no modes or groups, so a refusal is no failure.
void inherit(const std::filesystem::path& path, const struct stat& parent, struct stat& own) {
  // Not the sticky bit: an engine must be able to replace a partition's directory that we made.
  mode_t mode = (parent.st_mode & (ACCESSPERMS | S_ISGID)) | S_IRWXU;
  if (own.st_gid == parent.st_gid && (own.st_mode & ALLPERMS) == mode) return;
  const FileDescriptor opened(
      ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!opened.valid()) return;
  if (own.st_gid != parent.st_gid && ::fchown(opened.get(), own.st_uid, parent.st_gid) != 0) {
    // The rights of the parent's group are not for another group.
    mode = (mode & (S_IRWXU | S_IRWXO)) | (mode & S_IRWXO) << 3U;
  }
  ::fchmod(opened.get(), mode);
  ::fstat(opened.get(), &own);
}

struct stat ensure_directory(const std::filesystem::path& path) {
  const Turn turn(path);
  struct stat own = {};
  if (::stat(path.c_str(), &own) != 0) {
    if (errno != ENOENT) throw_error(errno);
    const struct stat parent = ensure_directory(path.parent_path());
    const bool is_new = ::mkdir(path.c_str(), (parent.st_mode & ACCESSPERMS) | S_IRWXU) == 0;
    if ((!is_new && errno != EEXIST) || ::stat(path.c_str(), &own) != 0) throw_error(errno);
    if (is_new) inherit(path, parent, own);
  }
  if (!S_ISDIR(own.st_mode)) throw_error(ENOTDIR);
  return own;
}

}  // namespace

void make_directories_like_parent(const std::filesystem::path& path) { ensure_directory(path); }

}  // namespace skep
