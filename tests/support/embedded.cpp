#include "support/embedded.h"

#include "warehouse/local_files.h"

namespace skep::test {
namespace {

class HookedFileSystem final : public FileSystem {
 public:
  explicit HookedFileSystem(StorageHook hook) : hook_(std::move(hook)) {}

  Type type_of(const std::string& path) override { return real("look", path).type_of(path); }
  std::vector<Entry> list(const std::string& path) override {
    return real("list", path).list(path);
  }
  std::string read(const std::string& path, size_t most) override {
    return real("read", path).read(path, most);
  }
  void create_directory(const std::string& path) override {
    real("create", path).create_directory(path);
  }
  void move(const std::string& source, const std::string& target) override {
    real("move", source).move(source, target);
  }
  void remove(const std::string& path) override { real("remove", path).remove(path); }

 private:
  FileSystem& real(std::string_view action, const std::string& path) {
    if (!hook_(action, path)) throw std::runtime_error("the storage is broken");
    return local::file_system();
  }

  StorageHook hook_;
};

Settings settings_in(const Sandbox& sandbox) {
  return Settings::from({{"skep.store", sandbox.store()},
                         {"skep.audit.enabled", "false"},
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
