#include "support/embedded.h"

#include <arrow/filesystem/localfs.h>

namespace skep::test {
namespace {

using arrow::fs::FileInfo;

class HookedFileSystem final : public arrow::fs::LocalFileSystem {
 public:
  explicit HookedFileSystem(StorageHook hook) : hook_(std::move(hook)) {}

  using LocalFileSystem::GetFileInfo;

  arrow::Result<FileInfo> GetFileInfo(const std::string& path) override {
    if (!hook_("look", path)) return broken();
    return LocalFileSystem::GetFileInfo(path);
  }
  arrow::Result<std::vector<FileInfo>> GetFileInfo(
      const arrow::fs::FileSelector& selector) override {
    if (!hook_("list", selector.base_dir)) return broken();
    return LocalFileSystem::GetFileInfo(selector);
  }
  arrow::Status CreateDir(const std::string& path, bool recursive) override {
    return hook_("create", path) ? LocalFileSystem::CreateDir(path, recursive) : broken();
  }
  arrow::Status Move(const std::string& source, const std::string& target) override {
    return hook_("move", source) ? LocalFileSystem::Move(source, target) : broken();
  }
  arrow::Status DeleteDir(const std::string& path) override {
    return hook_("remove", path) ? LocalFileSystem::DeleteDir(path) : broken();
  }

 private:
  static arrow::Status broken() { return arrow::Status::IOError("the storage is broken"); }

  StorageHook hook_;
};

Settings settings_in(const Sandbox& sandbox) {
  return Settings::from({{"skep.store", sandbox.store()},
                         {"hive.metastore.warehouse.dir", sandbox.location("warehouse")}});
}

}  // namespace

EmbeddedServer::EmbeddedServer(const Sandbox& sandbox)
    : metastore_(
          settings_in(sandbox), sql::IfMissing::kCreate,
          std::make_shared<HookedFileSystem>(std::bind_front(&EmbeddedServer::allows, this))) {
  listener_.start(metastore_);
}

void EmbeddedServer::on_storage(StorageHook hook) {
  const std::scoped_lock lock(mutex_);
  hook_ = std::move(hook);
}

bool EmbeddedServer::allows(std::string_view action, const std::string& path) {
  std::unique_lock lock(mutex_);
  const StorageHook hook = hook_;
  lock.unlock();
  return !hook || hook(action, path);
}

}  // namespace skep::test
