#include "warehouse/local_paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "base/file_descriptor.h"

namespace skep::local {

namespace fs = std::filesystem;

std::vector<std::string> LinkResolver::spellings(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string::npos) return {path};
  const std::string parent = path.substr(0, slash);
  auto known = parents_.find(parent);
  if (known == parents_.end()) known = parents_.emplace(parent, spellings(parent)).first;
  std::vector<std::string> found;
  for (const std::string& above : known->second)
    found.push_back((above == "/" ? "" : above) + path.substr(slash));
  if (!is_link(found.back())) return found;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(found.back(), error);
  if (!error && target != found.back()) found.push_back(target);
  return found;
}

bool is_link(const std::string& path) {
  struct stat status = {};
  return ::lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

bool is_relative_link(const std::string& path) {
  std::error_code is_no_link;
  return fs::read_symlink(path, is_no_link).is_relative() && !is_no_link;
}

bool is_writable(const std::string& directory) {
  return ::faccessat(AT_FDCWD, directory.c_str(), W_OK | X_OK, AT_EACCESS) == 0;
}

bool is_one_mount(const std::string& directory, const std::string& other) {
  // Device numbers do not tell two mounts of one disk apart, as a container's volumes are. The
  // kernel does, and before it looks for the file; "." can never be renamed.
  return ::rename((directory + "/.").c_str(), (other + "/.").c_str()) != 0 && errno != EXDEV &&
         errno != ENOENT;
}

bool make_private_directory(const std::string& path) {
  if (::mkdir(path.c_str(), S_IRWXU) == 0) return true;
  struct stat status = {};
  return ::lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == ::geteuid();
}

bool remove_if_empty(const std::string& directory) { return ::rmdir(directory.c_str()) == 0; }

void make_directories(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw std::runtime_error(error.message());
}

size_t count_entries(const std::string& directory, size_t most) {
  DIR* listing = ::opendir(directory.c_str());
  if (listing == nullptr) return errno == ENOENT ? 0 : most;
  size_t count = 0;
  while (count < most) {
    const dirent* entry = ::readdir(listing);
    if (entry == nullptr) break;
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") ++count;
  }
  ::closedir(listing);
  return count;
}

void sync_directory(const std::string& directory) {
  const FileDescriptor opened(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (opened.valid()) ::fsync(opened.get());
}

}  // namespace skep::local
