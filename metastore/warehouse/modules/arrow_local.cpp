#include <arrow/filesystem/localfs.h>

#include <algorithm>

#include "warehouse/modules.h"
#include "warehouse/modules/arrow_results.h"
#include "warehouse/modules/inheritance.h"

namespace skep {
namespace {

class ArrowFileSystem final : public FileSystem {
 public:
  Type type_of(const std::string& path) override {
    return type_from(checked(files_.GetFileInfo(path)));
  }

  std::vector<Entry> list(const std::string& directory) override {
    arrow::fs::FileSelector selector;
    selector.base_dir = directory;
    std::vector<Entry> entries;
    for (const arrow::fs::FileInfo& info : checked(files_.GetFileInfo(selector))) {
      entries.push_back(
          {info.base_name(), type_from(info), std::max<std::int64_t>(info.size(), 0)});
    }
    return entries;
  }

  std::string read(const std::string& file, size_t most) override {
    // Opening a pipe could wait for ever.
    if (!checked(files_.GetFileInfo(file)).IsFile())
      throw std::runtime_error("it is no plain file");
    return read_start(files_, file, most);
  }

  void create_directory(const std::string& path) override { make_directories_like_parent(path); }
  void move(const std::string& source, const std::string& target) override {
    check(files_.Move(source, target));
  }
  void remove(const std::string& path) override {
    check(type_of(path) == Type::kFile ? files_.DeleteFile(path) : files_.DeleteDir(path));
  }

 private:
  arrow::fs::LocalFileSystem files_;
};

}  // namespace
}  // namespace skep

skep::FileSystem* skep_arrow_file_system() {
  static skep::ArrowFileSystem files;
  return &files;
}
