#include "query/write/disk.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <system_error>

#include "base/error.h"
#include "model/location.h"
#include "query/files/files.h"
#include "warehouse/in_parallel.h"
#include "warehouse/inheritance.h"

namespace skep::query::disk {
namespace {

namespace fs = std::filesystem;

std::string path_of(const std::string& location) { return Location::parse(location).path; }

}  // namespace

bool holds(const std::string& location) { return Files::local_path(location).has_value(); }

std::string real_location(const std::string& location) {
  return holds(location) ? DirectoryResolver().resolve(location).identities.back() : location;
}

std::string nearest_existing(const std::string& location) {
  fs::path path = path_of(location);
  for (std::error_code error; !fs::exists(path, error) && path.has_relative_path();)
    path = path.parent_path();
  return "file:" + path.string();
}

bool can_stage_in(const std::string& directory, const std::string& other) {
  return local::is_writable(path_of(directory)) &&
         local::is_one_mount(path_of(directory), path_of(other));
}

void make_directories(const std::string& location) {
  try {
    const fs::perms above = fs::status(path_of(nearest_existing(location))).permissions();
    if ((above & fs::perms::sticky_bit) == fs::perms::none) {
      make_directories_like_parent(path_of(location));
    } else {
      local::make_directories(path_of(location));
    }
  } catch (const std::runtime_error& error) {
    fail(ErrorKind::kFailed, "cannot create ", location, ": ", error.what());
  }
}

void imitate(const std::string& directory, const std::string& model) {
  struct stat status = {};
  if (::stat(path_of(model).c_str(), &status) != 0) return;
  const std::string path = path_of(directory);
  mode_t mode = (status.st_mode & ALLPERMS) | S_IRWXU;
  if (::chown(path.c_str(), status.st_uid, status.st_gid) != 0 &&
      ::chown(path.c_str(), ::geteuid(), status.st_gid) != 0) {
    // The rights of the model's group are not for another group.
    mode = (mode & (S_IRWXU | S_IRWXO)) | (mode & S_IRWXO) << 3U;
  }
  ::chmod(path.c_str(), mode);
}

bool exchange(const std::string& directory, const std::string& other) {
  return ::renameat2(AT_FDCWD, path_of(directory).c_str(), AT_FDCWD, path_of(other).c_str(),
                     RENAME_EXCHANGE) == 0;
}

bool rename(const std::string& source, const std::string& target) {
  return ::rename(path_of(source).c_str(), path_of(target).c_str()) == 0;
}

bool link(const std::string& file, const std::string& new_name) {
  // A file with another name stays behind, and a change to it would change the table.
  struct stat status{};
  return ::lstat(path_of(file).c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_nlink == 1 && ::link(path_of(file).c_str(), path_of(new_name).c_str()) == 0;
}

void sync(const std::vector<std::string>& locations) {
  // A file system puts syncs that wait together into one commit.
  constexpr size_t kAtOnce = 32;
  in_parallel(locations.size(), kAtOnce, [&](size_t i) {
    const auto path = Files::local_path(locations[i]);
    if (!path) return;
    const FileDescriptor file(::open(path->c_str(), O_RDONLY | O_CLOEXEC));
    if (file.valid() && ::fsync(file.get()) != 0 && errno != EINVAL) {
      fail(ErrorKind::kFailed, "cannot write ", locations[i], ": ",
           std::generic_category().message(errno));
    }
  });
}

std::optional<FileDescriptor> try_lock(const std::string& directory) {
  FileDescriptor opened(
      ::open(path_of(directory).c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status = {};
  if (!opened.valid() || ::fstat(opened.get(), &status) != 0 || status.st_uid != ::geteuid() ||
      ::flock(opened.get(), LOCK_EX | LOCK_NB) != 0) {
    return std::nullopt;
  }
  return opened;
}

}  // namespace skep::query::disk
