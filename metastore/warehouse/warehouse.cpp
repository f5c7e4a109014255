#include "warehouse/warehouse.h"

#include <absl/strings/match.h>
#include <arrow/filesystem/localfs.h>
#include <arrow/util/io_util.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "model/location.h"

namespace skep {
namespace {

using arrow::fs::FileInfo;
using arrow::fs::FileSystem;
using arrow::fs::FileType;

constexpr std::string_view kLocalScheme = "file:";
constexpr std::string_view kTrashName = ".skep-trash";

/// Qualified locations are all local and canonical.
std::string path_of(std::string_view location) {
  return std::string(location.substr(kLocalScheme.size()));
}

std::string location_of(std::string_view path) { return absl::StrCat(kLocalScheme, path); }

std::string parent_path(std::string_view location) {
  return path_of(parent_location(location).value_or(location));
}

void check(const arrow::Status& status, std::string_view action, std::string_view location) {
  if (status.ok()) return;
  const int error = arrow::internal::ErrnoFromStatus(status);
  fail(ErrorKind::kFailed, "cannot ", action, " ", location, ": ",
       error != 0 ? std::generic_category().message(error) : status.message());
}

FileType type_of(FileSystem& files, const std::string& location) {
  const auto info = files.GetFileInfo(path_of(location));
  check(info.status(), "look at", location);
  return info->type();
}

arrow::Result<std::vector<FileInfo>> list(FileSystem& files, const std::string& path) {
  arrow::fs::FileSelector selector;
  selector.base_dir = path;
  return files.GetFileInfo(selector);
}

/// Nothing if the listing fails or would be long.
std::optional<FileCount> count(FileSystem& files, const std::string& location, bool visible_only) {
  const FileType type = files.GetFileInfo(path_of(location)).ValueOr(FileInfo()).type();
  if (type == FileType::NotFound) return FileCount();
  if (type != FileType::Directory) return std::nullopt;

  FileCount total;
  size_t room = Warehouse::kMaxListedEntries;
  for (std::vector<std::string> unread = {path_of(location)}; !unread.empty();) {
    const std::string directory = std::move(unread.back());
    unread.pop_back();
    // Arrow cannot be told to stop, so the names are counted first.
    const size_t entries = local::count_entries(directory, room + 1);
    if (entries > room) return std::nullopt;
    if (entries == 0) continue;
    room -= entries;
    const auto listed = list(files, directory);
    if (!listed.ok()) return std::nullopt;
    for (const FileInfo& entry : *listed) {
      const char initial = entry.base_name().front();
      if (visible_only && (initial == '.' || initial == '_')) continue;
      if (entry.IsDirectory()) {
        unread.push_back(entry.path());
      } else {
        ++total.files;
        total.bytes += std::max<std::int64_t>(entry.size(), 0);
      }
    }
  }
  return total;
}

/// A warehouse given as a relative path is under the working directory, as a shell user expects.
std::string absolute_warehouse(const std::string& text) {
  const Location location = Location::parse(text);
  if (!location.scheme.empty() || text.starts_with('/')) return text;
  return location_of(std::filesystem::absolute(text).string());
}

}  // namespace

Directory DirectoryResolver::resolve(const std::string& location) {
  if (location.empty()) return {};
  Directory directory{location, {location}};
  std::string resolved = location_of(links_.resolve(path_of(location)));
  if (resolved != location) directory.identities.push_back(std::move(resolved));
  return directory;
}

Warehouse::Warehouse(const Settings& settings, std::shared_ptr<FileSystem> files)
    : files_(files ? std::move(files) : std::make_shared<arrow::fs::LocalFileSystem>()),
      default_file_system_(settings.default_file_system),
      root_(qualify(absolute_warehouse(settings.warehouse))) {}

void Warehouse::create_root() const {
  create_directory(root_);
  if (!local::is_writable(path_of(root_)))
    fail(ErrorKind::kFailed, "the warehouse ", root_, " is not writable");
}

std::string Warehouse::qualify(std::string_view text) const {
  if (text.size() > kMaxLocationBytes || !is_utf8(text) || absl::StrContains(text, '\0')) {
    fail(ErrorKind::kFailed, "A location must be UTF-8 text of at most ", kMaxLocationBytes,
         " bytes");
  }
  Location location = Location::parse(text);
  if (location.scheme.empty()) location.scheme = Location::parse(default_file_system_).scheme;
  if (location.scheme != "file") {
    // The rest is not shown: an object store's authority may hold a key.
    fail(ErrorKind::kUnsupported, "Locations on '", location.scheme,
         "' are not supported; Skep reaches only file: locations");
  }
  if (!location.path.starts_with('/') ||
      (!location.authority.empty() && location.authority != "localhost")) {
    fail(ErrorKind::kFailed, "The location ", text,
         " is not an absolute path such as file:/data/t");
  }
  if (absl::StrContains(location.path + "/", absl::StrCat("/", kTrashName, "/"))) {
    fail(ErrorKind::kFailed, "The location ", text, " is in the trash; use `skep undrop`");
  }
  return location.canonical();
}

bool Warehouse::exists(const std::string& location) const {
  return type_of(*files_, location) != FileType::NotFound || local::is_link(path_of(location));
}

bool Warehouse::create_directory(const std::string& location) const {
  const FileType type = type_of(*files_, location);
  if (type == FileType::Directory) return false;
  if (type != FileType::NotFound) {
    fail(ErrorKind::kFailed, location, " is not a directory or unable to create one");
  }
  check(files_->CreateDir(path_of(location), /*recursive=*/true), "create", location);
  return true;
}

std::optional<FileCount> Warehouse::count_files(const std::string& location) const {
  return count(*files_, location, /*visible_only=*/true);
}

bool Warehouse::may_hold_files(const std::string& location, bool visible_only) const {
  const auto total = count(*files_, location, visible_only);
  return !total || total->files > 0;
}

bool Warehouse::is_removable(const std::string& location) {
  return local::is_writable(parent_path(location));
}

void Warehouse::move(const std::string& source, const std::string& target) const {
  if (!exists(source)) return;
  if (!exists(target)) {
    create_directory(location_of(parent_path(target)));
    check(files_->Move(path_of(source), path_of(target)), "move", source + " to " + target);
    return;
  }
  if (local::is_link(path_of(source)) || type_of(*files_, source) != FileType::Directory ||
      type_of(*files_, target) != FileType::Directory) {
    fail(ErrorKind::kFailed, "cannot move ", source, " to ", target, ", which exists");
  }
  const auto entries = list(*files_, path_of(source));
  check(entries.status(), "list", source);
  for (const FileInfo& entry : *entries) {
    move(location_of(entry.path()), child_location(target, entry.base_name()));
  }
  local::remove_if_empty(path_of(source));
}

void Warehouse::remove(const std::string& location) const {
  if (exists(location)) check(files_->DeleteDir(path_of(location)), "remove", location);
}

void Warehouse::remove_if_no_files(const std::string& location) const {
  if (local::is_link(path_of(location))) return;
  for (const FileInfo& entry : list(*files_, path_of(location)).ValueOr(std::vector<FileInfo>())) {
    if (entry.IsDirectory()) remove_if_no_files(location_of(entry.path()));
  }
  local::remove_if_empty(path_of(location));
}

void Warehouse::remove_empty_parents(const std::string& location, const std::string& top) {
  for (auto parent = parent_location(location);
       parent && *parent != top && is_within(top, *parent) &&
       local::remove_if_empty(path_of(*parent));
       parent = parent_location(*parent)) {
  }
}

void Warehouse::sync(const std::string& location) { local::sync_directory(path_of(location)); }

std::vector<std::string> Warehouse::trash_candidates(const Directory& directory) const {
  const std::string from = local::LinkResolver().resolve(parent_path(directory.location));
  const std::string start = location_of(from);
  std::vector<std::string_view> homes;
  for (std::optional<std::string_view> above = start; above; above = parent_location(*above)) {
    homes.push_back(*above);
  }
  homes.emplace_back(root_);

  std::vector<std::string> candidates;
  for (const std::string_view home : std::views::reverse(homes)) {
    if (local::is_one_mount(from, path_of(home)))
      candidates.push_back(child_location(home, kTrashName));
  }
  return candidates;
}

bool Warehouse::prepare_trash(const std::string& trash) {
  return local::make_private_directory(path_of(trash));
}

}  // namespace skep
