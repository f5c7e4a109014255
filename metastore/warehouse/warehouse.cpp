#include "warehouse/warehouse.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "model/location.h"

namespace skep {
namespace {

using Type = FileSystem::Type;

constexpr std::string_view kLocalScheme = "file:";
constexpr std::string_view kTrashName = ".skep-trash";

bool is_local(const Location& location) {
  return location.scheme == "file" && location.path.starts_with('/') &&
         (location.authority.empty() || location.authority == "localhost");
}

/// An imported location has not been qualified: it may have any spelling, and be anywhere.
std::string path_of(std::string_view text) {
  Location location = Location::parse(text);
  if (!is_local(location)) fail(ErrorKind::kUnsupported, "Skep reaches only file: locations");
  return std::move(location.path);
}

std::string location_of(std::string_view path) { return absl::StrCat(kLocalScheme, path); }

std::string parent_path(std::string_view location) {
  const std::string canonical = location_of(path_of(location));
  return path_of(parent_location(canonical).value_or(canonical));
}

/// Returns `access()`, and says in a failure what was being done.
auto attempt(std::string_view action, std::string_view location, const auto& access) {
  try {
    return access();
  } catch (const std::runtime_error& error) {
    fail(ErrorKind::kFailed, "cannot ", action, " ", location, ": ", error.what());
  }
}

/// For an access that needs a parent directory, which a drop of its last other child may be
/// removing at that very moment.
void attempt_repeatedly(std::string_view action, std::string_view location, const auto& access) {
  constexpr int kExtraAttempts = 10;
  for (int i = 0; i < kExtraAttempts; ++i) {
    try {
      return access();
    } catch (const std::runtime_error&) {
      std::this_thread::yield();
    }
  }
  attempt(action, location, access);
}

Type type_of(FileSystem& files, const std::string& location) {
  return attempt("look at", location, [&] { return files.type_of(path_of(location)); });
}

std::vector<FileSystem::Entry> list(FileSystem& files, const std::string& location) {
  return attempt("list", location, [&] { return files.list(path_of(location)); });
}

using EntryTest = bool (*)(const FileSystem::Entry&);

bool is_hidden(const FileSystem::Entry& entry) {
  return entry.name.starts_with('.') || entry.name.starts_with('_');
}

bool is_litter(const FileSystem::Entry& entry) {
  if (entry.type != Type::kDirectory) return is_hidden(entry);
  return entry.name.starts_with('.') || entry.name == "_temporary" ||
         entry.name.starts_with("_tmp.");
}

/// Adds the files under a directory to `total`, and takes its entries off `room`. Returns false if
/// there is not room for them.
bool count(FileSystem& files, const std::string& location, EntryTest ignores, FileCount& total,
           size_t& room) {
  // Arrow cannot be told to stop, so the names are counted first.
  const size_t entries = local::count_entries(path_of(location), room + 1);
  if (entries > room) return false;
  if (entries == 0) return true;
  room -= entries;
  for (const FileSystem::Entry& entry : list(files, location)) {
    if (ignores(entry)) continue;
    if (entry.type != Type::kDirectory) {
      ++total.files;
      total.bytes += entry.size;
    } else if (!count(files, child_location(location, entry.name), ignores, total, room)) {
      return false;
    }
  }
  return true;
}

/// Nothing if the listing fails or would be long.
std::optional<FileCount> count(FileSystem& files, const std::string& location, EntryTest ignores) {
  FileCount total;
  size_t room = Warehouse::kMaxListedEntries;
  try {
    return count(files, location, ignores, total, room) ? std::optional(total) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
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
  Location parsed = Location::parse(location);
  if (parsed.scheme.empty()) parsed.scheme = "file";  // It may be, so it is protected as such.
  if (!is_local(parsed)) return {location, {parsed.canonical()}};
  Directory directory{location};
  for (const std::string& path : links_.spellings(parsed.path))
    directory.identities.push_back(location_of(path));
  return directory;
}

Warehouse::Warehouse(const Settings& settings, std::shared_ptr<FileSystem> stand_in)
    : stand_in_(std::move(stand_in)),
      default_file_system_(settings.default_file_system),
      root_(qualify(absolute_warehouse(settings.warehouse))) {}

FileSystem& Warehouse::files() const { return stand_in_ ? *stand_in_ : arrow_file_system(); }

void Warehouse::create_root() const {
  attempt("create", root_, [&] { local::make_directories(path_of(root_)); });
  if (!local::is_writable(path_of(root_)))
    fail(ErrorKind::kFailed, "the warehouse ", root_, " is not writable");
}

std::string Warehouse::qualify(std::string_view text) const {
  if (text.size() > kMaxLocationBytes || !is_utf8(text) || absl::StrContains(text, '\0')) {
    fail(ErrorKind::kFailed, "A location must be UTF-8 text of at most ", kMaxLocationBytes,
         " bytes");
  }
  Location location = Location::parse(text);
  if (location.scheme.empty()) {
    location.scheme = Location::parse(default_file_system_).scheme;
    if (location.scheme != "file") {
      fail(ErrorKind::kUnsupported, "fs.defaultFS puts ", text, " on '", location.scheme,
           "', which is not supported; write file:", text, " for a local directory");
    }
  }
  if (location.scheme != "file") {
    // The rest is not shown: an object store's authority may hold a key.
    fail(ErrorKind::kUnsupported, "Locations on '", location.scheme,
         "' are not supported; Skep reaches only file: locations");
  }
  if (!is_local(location)) {
    fail(ErrorKind::kFailed, "The location ", text,
         " is not an absolute path such as file:/data/t");
  }
  if (absl::StrContains(location.path + "/", absl::StrCat("/", kTrashName, "/"))) {
    fail(ErrorKind::kFailed, "The location ", text, " is in the trash; use `skep undrop`");
  }
  return location.canonical();
}

bool Warehouse::can_reach(std::string_view location) { return is_local(Location::parse(location)); }

bool Warehouse::exists(const std::string& location) const {
  return type_of(files(), location) != Type::kMissing || local::is_link(path_of(location));
}

std::string Warehouse::read_file(const std::string& location, size_t most) const {
  if (type_of(files(), location) != Type::kFile)
    fail(ErrorKind::kFailed, "There is no file ", location);
  std::string bytes =
      attempt("read", location, [&] { return files().read(path_of(location), most + 1); });
  if (bytes.size() > most) fail(ErrorKind::kFailed, location, " is longer than ", most, " bytes");
  return bytes;
}

bool Warehouse::create_directory(const std::string& location) const {
  const Type type = type_of(files(), location);
  if (type == Type::kDirectory) return false;
  if (type != Type::kMissing) {
    fail(ErrorKind::kFailed, location, " is not a directory or unable to create one");
  }
  attempt_repeatedly("create", location, [&] { files().create_directory(path_of(location)); });
  return true;
}

std::optional<FileCount> Warehouse::count_files(const std::string& location) const {
  return count(files(), location, is_hidden);
}

bool Warehouse::may_hold_files(const std::string& location) const {
  const auto total = count(files(), location, [](const FileSystem::Entry&) { return false; });
  return !total || total->files > 0;
}

bool Warehouse::may_hold_data(const std::string& location) const {
  const auto total = count(files(), location, is_litter);
  return !total || total->files > 0;
}

bool Warehouse::is_relative_link(const std::string& location) {
  return local::is_relative_link(path_of(location));
}

bool Warehouse::is_removable(const std::string& location) const {
  // Moving a directory also changes its own entry for its parent.
  const std::string path = path_of(location);
  return local::is_writable(parent_path(location)) &&
         (local::is_link(path) || local::is_writable(path) ||
          type_of(files(), location) == Type::kFile);
}

void Warehouse::move(const std::string& source, const std::string& target) const {
  if (!exists(source)) return;
  if (!exists(target)) {
    attempt_repeatedly("move", source + " to " + target, [&] {
      files().create_directory(parent_path(target));
      files().move(path_of(source), path_of(target));
    });
    return;
  }
  if (local::is_link(path_of(source)) || type_of(files(), source) != Type::kDirectory ||
      type_of(files(), target) != Type::kDirectory) {
    fail(ErrorKind::kFailed, "cannot move ", source, " to ", target, ", which exists");
  }
  move_contents(source, target);
  local::remove_if_empty(path_of(source));
}

void Warehouse::move_contents(const std::string& source, const std::string& target) const {
  for (const FileSystem::Entry& entry : list(files(), source)) {
    move(child_location(source, entry.name), child_location(target, entry.name));
  }
}

void Warehouse::remove(const std::string& location) const {
  if (exists(location)) attempt("remove", location, [&] { files().remove(path_of(location)); });
}

void Warehouse::remove_if_no_files(const std::string& location) const {
  if (local::is_link(path_of(location)) || type_of(files(), location) != Type::kDirectory) return;
  for (const FileSystem::Entry& entry : list(files(), location)) {
    if (entry.type == Type::kDirectory) remove_if_no_files(child_location(location, entry.name));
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
  const std::string from = local::LinkResolver().spellings(parent_path(directory.location)).back();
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
