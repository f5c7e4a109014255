#include "warehouse/local_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "base/file_descriptor.h"
#include "warehouse/inheritance.h"

namespace skep::local {
namespace {

[[noreturn]] void throw_error(int error) {
  throw std::runtime_error(std::generic_category().message(error));
}

/// Links are followed, and one that leads nowhere is missing.
FileSystem::Entry look_at(int directory, const std::string& name) {
  struct stat status = {};
  if (::fstatat(directory, name.c_str(), &status, 0) != 0) {
    if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP) throw_error(errno);
    return {name};
  }
  if (S_ISDIR(status.st_mode)) return {name, FileSystem::Type::kDirectory};
  return {name, FileSystem::Type::kFile, status.st_size};
}

class Input final : public InputFile {
 public:
  // Opening a pipe could otherwise wait for ever.
  explicit Input(const std::string& path)
      : file_(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
    struct stat status = {};
    if (!file_.valid() || ::fstat(file_.get(), &status) != 0) throw_error(errno);
    if (!S_ISREG(status.st_mode)) throw std::runtime_error("it is no plain file");
    size_ = static_cast<size_t>(status.st_size);
  }

  [[nodiscard]] size_t size() const { return size_; }

  size_t read_at(std::int64_t offset, std::span<char> buffer) override {
    size_t done = 0;
    while (done < buffer.size()) {
      const ssize_t count = ::pread(file_.get(), &buffer[done], buffer.size() - done,
                                    offset + static_cast<std::int64_t>(done));
      if (count == 0) break;
      if (count < 0 && errno != EINTR) throw_error(errno);
      done += static_cast<size_t>(std::max<ssize_t>(count, 0));
    }
    return done;
  }

 private:
  FileDescriptor file_;
  size_t size_ = 0;
};

class Output final : public OutputFile {
 public:
  explicit Output(const std::string& path)
      : file_(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE)) {
    if (!file_.valid()) throw_error(errno);
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) throw_error(errno);
      size_ += count;
      bytes.remove_prefix(static_cast<size_t>(count));
    }
  }

  [[nodiscard]] std::int64_t size() const override { return size_; }
  void close() override { file_ = FileDescriptor(-1); }

 private:
  FileDescriptor file_;
  std::int64_t size_ = 0;
};

class Disk final : public FileSystem {
 public:
  Type type_of(const std::string& path) override { return look_at(AT_FDCWD, path).type; }

  std::vector<Entry> list(const std::string& directory) override {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(directory.c_str()), ::closedir);
    if (!listing) throw_error(errno);
    std::vector<Entry> entries;
    while (true) {
      errno = 0;
      const dirent* found = ::readdir(listing.get());
      if (found == nullptr && errno != 0) throw_error(errno);
      if (found == nullptr) return entries;
      const std::string name = static_cast<const char*>(found->d_name);
      if (name == "." || name == "..") continue;
      Entry entry = look_at(::dirfd(listing.get()), name);
      if (entry.type != Type::kMissing) entries.push_back(std::move(entry));
    }
  }

  std::string read(const std::string& file, size_t most) override {
    Input input(file);
    std::string bytes(std::min(input.size(), most), '\0');
    bytes.resize(input.read_at(0, bytes));
    return bytes;
  }

  void create_directory(const std::string& path) override { make_directories_like_parent(path); }

  void move(const std::string& source, const std::string& target) override {
    if (::rename(source.c_str(), target.c_str()) != 0) throw_error(errno);
  }

  void remove(const std::string& path) override {
    std::error_code error;
    std::filesystem::remove_all(path, error);
    if (error) throw_error(error.value());
  }
};

}  // namespace

FileSystem& file_system() {
  static Disk disk;
  return disk;
}

std::unique_ptr<InputFile> open_file(const std::string& path) {
  return std::make_unique<Input>(path);
}

std::unique_ptr<OutputFile> create_file(const std::string& path) {
  return std::make_unique<Output>(path);
}

}  // namespace skep::local
