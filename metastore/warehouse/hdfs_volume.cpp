#include "warehouse/hdfs_volume.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <charconv>
#include <format>

#include "model/location.h"
#include "warehouse/acting_user.h"
#include "warehouse/in_parallel.h"
#include "warehouse/tree_volume.h"
#include "warehouse/webhdfs.h"

namespace skep {
namespace {

using nlohmann::json;
using Refusal = WebHdfs::Refusal;

/// In the trash, for the server itself. No user's name starts with a dot.
constexpr std::string_view kOwnPart = ".server";
constexpr unsigned kEveryRight = 0777;
constexpr unsigned kOwnersRights = 0700;
constexpr unsigned kFileRights = 0666;
constexpr unsigned kSticky = 01000;
constexpr size_t kBytesInOneRequest = size_t{32} << 20U;

std::optional<unsigned> octal(std::string_view text) {
  unsigned value = 0;
  const auto [end, error] =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value, 8);
  return error == std::errc() && end == std::to_address(text.end()) ? std::optional(value)
                                                                    : std::nullopt;
}

unsigned umask_in(const Settings& settings) {
  const std::string text = settings.hdfs_keys.value("fs.permissions.umask-mode");
  const auto mask = octal(text.empty() ? "022" : text);
  if (!mask) throw std::runtime_error("fs.permissions.umask-mode must be octal, such as 022");
  return *mask;
}

template <class Value>
Value member(const json& object, const char* path) {
  try {
    return object.at(json::json_pointer(path)).get<Value>();
  } catch (const json::exception&) {
    throw std::runtime_error(absl::StrCat("the name node's answer lacks ", path));
  }
}

Volume::Entry entry_in(const json& status) {
  const bool is_directory = member<std::string>(status, "/type") == "DIRECTORY";
  return {member<std::string>(status, "/pathSuffix"),
          is_directory ? Volume::Type::kDirectory : Volume::Type::kFile,
          member<std::int64_t>(status, "/length")};
}

unsigned mode_in(const json& status) {
  return octal(member<std::string>(status, "/permission")).value_or(kOwnersRights);
}

class HdfsInput final : public InputFile {
 public:
  HdfsInput(WebHdfs& hdfs, std::string path, std::int64_t size)
      : hdfs_(hdfs), path_(std::move(path)), size_(size) {}

  size_t read_at(std::int64_t offset, std::span<char> buffer) override {
    const auto count =
        static_cast<size_t>(std::clamp<std::int64_t>(size_ - offset, 0, std::ssize(buffer)));
    for (size_t done = 0; done < count; done += kBytesInOneRequest) {
      const size_t wanted = std::min(count - done, kBytesInOneRequest);
      const std::string piece = hdfs_.read(path_, offset + static_cast<std::int64_t>(done), wanted);
      if (piece.size() != wanted)
        throw std::runtime_error("it ends before the size that it was listed with");
      std::ranges::copy(piece, &buffer[done]);
    }
    return count;
  }

 private:
  WebHdfs& hdfs_;
  std::string path_;
  std::int64_t size_;
};

/// The first piece creates the file, and the others are appended.
class HdfsOutput final : public OutputFile {
 public:
  HdfsOutput(WebHdfs& hdfs, std::string path, unsigned mode)
      : hdfs_(hdfs), path_(std::move(path)), mode_(mode) {}

  void write(std::string_view bytes) override {
    piece_ += bytes;
    if (piece_.size() >= kBytesInOneRequest) send_piece();
  }

  [[nodiscard]] std::int64_t size() const override { return sent_ + std::ssize(piece_); }

  void close() override {
    if (sent_ == 0 || !piece_.empty()) send_piece();
  }

 private:
  void send_piece() {
    if (sent_ == 0) {
      hdfs_.write(
          "PUT", path_,
          {{"op", "CREATE"}, {"overwrite", "true"}, {"permission", std::format("{:o}", mode_)}},
          piece_);
    } else {
      hdfs_.write("POST", path_, {{"op", "APPEND"}}, piece_);
    }
    sent_ += std::ssize(piece_);
    piece_.clear();
  }

  WebHdfs& hdfs_;
  std::string path_;
  unsigned mode_;
  std::string piece_;
  std::int64_t sent_ = 0;
};

class HdfsVolume final : public TreeVolume {
 public:
  HdfsVolume(const Settings& settings, const HdfsCluster& cluster)
      : TreeVolume(kRemoteDirectoriesAtOnce),
        hdfs_(settings, cluster),
        umask_(umask_in(settings)) {}

  Type type_of(const std::string& path) override {
    const auto found = status(path);
    return found ? entry_in(*found).type : Type::kMissing;
  }

  std::string read(const std::string& file, size_t most) override {
    return hdfs_.read(file, 0, most);
  }

  std::int64_t size_of(const std::string& file) override {
    return entry_in(status(file).value_or(json())).size;
  }

  std::unique_ptr<InputFile> open(const std::string& file, std::int64_t size) override {
    return std::make_unique<HdfsInput>(hdfs_, file, size);
  }

  std::unique_ptr<OutputFile> create(const std::string& file) override {
    return std::make_unique<HdfsOutput>(hdfs_, file, kFileRights & ~umask_);
  }

  void create_directory(const std::string& path) override {
    if (!ActingUser::current().empty()) {
      make(path, kEveryRight & ~umask_, kEveryRight);
      return;
    }
    // The engine has not said who it is, so it gets in as it gets into the parent.
    std::string above = path;
    std::optional<json> found;
    while (!found && above != "/") found = status(above = parent_of(above));
    const unsigned mode = ((found ? mode_in(*found) : 0) & kEveryRight) | kOwnersRights;
    make(path, mode, mode);
  }

  bool is_removable(const std::string& path) override {
    return path != "/" && allows(parent_of(path), "-wx");
  }

  void remove(const std::string& path) override {
    hdfs_.call("DELETE", path, {{"op", "DELETE"}, {"recursive", "true"}});
  }

  bool remove_if_empty(const std::string& directory) override {
    try {
      return member<bool>(
          hdfs_.call("DELETE", directory, {{"op", "DELETE"}, {"recursive", "false"}}), "/boolean");
    } catch (const Refusal&) {
      return false;
    }
  }

  std::optional<std::string> prepare_trash(const std::string& path) override {
    const std::string_view user = ActingUser::current();
    if (user.starts_with('.') || absl::StrContains(user, '/')) return std::nullopt;
    std::string own = child_location(path, user.empty() ? kOwnPart : user);
    auto found = status(own);
    if (!found) {
      if (!exists(path)) make_shared(path);
      make(own, kOwnersRights, kOwnersRights);
      found = status(own);
    }
    // Another user may have made it, to be handed the files.
    if (!found || mode_in(*found) != kOwnersRights || !allows(own, "rwx")) return std::nullopt;
    return own;
  }

 private:
  std::optional<std::vector<Entry>> list(const std::string& directory, size_t most) override {
    std::vector<Entry> found;
    for (size_t remaining = 1; remaining > 0;) {
      json page;
      try {
        page = hdfs_.call(
            "GET", directory,
            {{"op", "LISTSTATUS_BATCH"}, {"startAfter", found.empty() ? "" : found.back().name}});
      } catch (const Refusal& refusal) {
        if (refusal.is("FileNotFoundException")) break;
        throw;
      }
      const auto statuses =
          member<json>(page, "/DirectoryListing/partialListing/FileStatuses/FileStatus");
      for (const json& one : statuses) found.push_back(entry_in(one));
      if (statuses.empty()) break;
      if (found.back().name.empty()) throw std::runtime_error(directory + " is a file");
      remaining = member<size_t>(page, "/DirectoryListing/remainingEntries");
      if (found.size() + remaining > most) return std::nullopt;
    }
    return found;
  }

  void rename(const std::string& source, const std::string& target) override {
    if (!exists(parent_of(target))) create_directory(parent_of(target));
    try {
      // With options it gives the reason for a failure, and never moves into an existing directory.
      hdfs_.call("PUT", source,
                 {{"op", "RENAME"}, {"destination", target}, {"renameoptions", "NONE"}});
    } catch (const Refusal&) {
      // A name node that died before it could answer may have done it.
      if (exists(source) || !exists(target)) throw;
    }
  }

  std::optional<json> status(const std::string& path) {
    try {
      return member<json>(hdfs_.call("GET", path, {{"op", "GETFILESTATUS"}}), "/FileStatus");
    } catch (const Refusal& refusal) {
      if (refusal.is("FileNotFoundException")) return std::nullopt;
      throw;
    }
  }

  bool allows(const std::string& path, const std::string& action) {
    try {
      hdfs_.call("GET", path, {{"op", "CHECKACCESS"}, {"fsaction", action}});
      return true;
    } catch (const Refusal&) {
      return false;
    }
  }

  /// Where the parent has a default access list, `unmasked` counts instead of `mode`.
  void make(const std::string& path, unsigned mode, unsigned unmasked) {
    hdfs_.call("PUT", path,
               {{"op", "MKDIRS"},
                {"permission", std::format("{:o}", mode)},
                {"unmaskedpermission", std::format("{:o}", unmasked)}});
  }

  /// As /tmp is. It is the server's, unless only the user may write there.
  void make_shared(const std::string& path) {
    const auto make_it = [&] {
      make(path, kEveryRight | kSticky, kEveryRight | kSticky);
      hdfs_.call("PUT", path, {{"op", "SETPERMISSION"}, {"permission", "1777"}});
    };
    try {
      const ActingUser server("");
      make_it();
    } catch (const Refusal&) {
      make_it();
    }
  }

  WebHdfs hdfs_;
  unsigned umask_;
};

}  // namespace

std::unique_ptr<DataVolume> open_hdfs_volume(const Settings& settings, const HdfsCluster& cluster) {
  return std::make_unique<HdfsVolume>(settings, cluster);
}

std::optional<std::string> trash_owner(const std::string& path) {
  const std::string trash = absl::StrCat("/", kTrashName, "/");
  const size_t at = path.find(trash);
  if (at == std::string::npos) return std::nullopt;
  const size_t start = at + trash.size();
  const std::string part = path.substr(start, path.find('/', start) - start);
  return part == kOwnPart ? "" : part;
}

}  // namespace skep
