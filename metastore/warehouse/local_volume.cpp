#include "warehouse/local_volume.h"

#include <filesystem>
#include <limits>
#include <stdexcept>
#include <thread>

#include "warehouse/local_files.h"
#include "warehouse/local_paths.h"
#include "warehouse/tree_volume.h"

namespace skep {
namespace {

/// For an access that needs a parent directory, which a drop of its last other child may be
/// removing at that very moment.
void repeatedly(const auto& access) {
  constexpr int kExtraAttempts = 10;
  for (int i = 0; i < kExtraAttempts; ++i) {
    try {
      return access();
    } catch (const std::runtime_error&) {
      std::this_thread::yield();
    }
  }
  access();
}

class LocalVolume final : public TreeVolume {
 public:
  explicit LocalVolume(std::shared_ptr<FileSystem> stand_in)
      : TreeVolume(1), stand_in_(std::move(stand_in)) {}

  Type type_of(const std::string& path) override { return files().type_of(path); }

  bool exists(const std::string& path) override {
    return type_of(path) != Type::kMissing || local::is_link(path);
  }

  std::string read(const std::string& file, size_t most) override {
    return files().read(file, most);
  }

  std::int64_t size_of(const std::string& file) override {
    return static_cast<std::int64_t>(std::filesystem::file_size(file));
  }

  std::unique_ptr<InputFile> open(const std::string& file, std::int64_t /*size*/) override {
    return local::open_file(file);
  }

  std::unique_ptr<OutputFile> create(const std::string& file) override {
    return local::create_file(file);
  }

  void create_directory(const std::string& path) override {
    repeatedly([&] { files().create_directory(path); });
  }

  bool is_removable(const std::string& path) override {
    // Moving a directory also changes its own entry for its parent.
    return local::is_writable(parent_of(path)) &&
           (local::is_link(path) || local::is_writable(path) || type_of(path) == Type::kFile);
  }

  void remove(const std::string& path) override {
    if (exists(path)) files().remove(path);
  }

  bool remove_if_empty(const std::string& directory) override {
    return local::remove_if_empty(directory);
  }

  std::optional<std::string> prepare_trash(const std::string& path) override {
    return local::make_private_directory(path) ? std::optional(path) : std::nullopt;
  }

 private:
  std::optional<std::vector<Entry>> list(const std::string& directory, size_t most) override {
    if (most != std::numeric_limits<size_t>::max()) {
      // Counting names costs far less than looking at each.
      const size_t names = local::count_entries(directory, most + 1);
      if (names > most) return std::nullopt;
      if (names == 0) return std::vector<Entry>();
    } else if (local::file_system().type_of(directory) == Type::kMissing) {
      return std::vector<Entry>();
    }
    return files().list(directory);
  }

  void rename(const std::string& source, const std::string& target) override {
    repeatedly([&] {
      files().create_directory(parent_of(target));
      files().move(source, target);
    });
  }

  bool is_real_directory(const std::string& path) override {
    return !local::is_link(path) && type_of(path) == Type::kDirectory;
  }

  [[nodiscard]] FileSystem& files() const { return stand_in_ ? *stand_in_ : local::file_system(); }

  std::shared_ptr<FileSystem> stand_in_;
};

}  // namespace

std::unique_ptr<DataVolume> open_local_volume(std::shared_ptr<FileSystem> stand_in) {
  return std::make_unique<LocalVolume>(std::move(stand_in));
}

}  // namespace skep
