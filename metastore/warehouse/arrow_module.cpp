#include <arrow/filesystem/localfs.h>
#include <arrow/util/io_util.h>

#include <system_error>

#include <arrow/buffer.h>
#include "warehouse/file_system.h"

namespace skep {
namespace {

void check(const arrow::Status& status) {
  if (status.ok()) return;
  const int error = arrow::internal::ErrnoFromStatus(status);
  throw std::runtime_error(error != 0 ? std::generic_category().message(error) : status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

class ArrowFileSystem final : public FileSystem {
 public:
  Type type_of(const std::string& path) override { return type(checked(files_.GetFileInfo(path))); }

  std::vector<Entry> list(const std::string& directory) override {
    arrow::fs::FileSelector selector;
    selector.base_dir = directory;
    std::vector<Entry> entries;
    for (const arrow::fs::FileInfo& info : checked(files_.GetFileInfo(selector))) {
      entries.push_back({info.base_name(), type(info), std::max<std::int64_t>(info.size(), 0)});
    }
    return entries;
  }

  std::string read(const std::string& file, size_t most) override {
    // Opening a pipe could wait for ever.
    if (!checked(files_.GetFileInfo(file)).IsFile())
      throw std::runtime_error("it is no plain file");
    const auto input = checked(files_.OpenInputFile(file));
    return checked(
               input->Read(std::min(checked(input->GetSize()), static_cast<std::int64_t>(most))))
        ->ToString();
  }

  void create_directory(const std::string& path) override {
    check(files_.CreateDir(path, /*recursive=*/true));
  }
  void move(const std::string& source, const std::string& target) override {
    check(files_.Move(source, target));
  }
  void remove(const std::string& path) override {
    check(type_of(path) == Type::kFile ? files_.DeleteFile(path) : files_.DeleteDir(path));
  }

 private:
  static Type type(const arrow::fs::FileInfo& info) {
    if (info.type() == arrow::fs::FileType::NotFound) return Type::kMissing;
    return info.IsDirectory() ? Type::kDirectory : Type::kFile;
  }

  arrow::fs::LocalFileSystem files_;
};

}  // namespace
}  // namespace skep

skep::FileSystem* skep_arrow_file_system() {
  static skep::ArrowFileSystem files;
  return &files;
}
