#include "warehouse/warehouse.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <ranges>

#include "base/error.h"
#include "base/metrics.h"
#include "base/text.h"
#include "model/location.h"
#include "warehouse/acting_user.h"
#include "warehouse/buckets.h"
#include "warehouse/hdfs_volume.h"
#include "warehouse/volumes.h"

namespace skep {
namespace {

using Type = FileSystem::Type;
using Path = const std::string&;

std::string path_of(std::string_view location) { return Location::parse(location).path; }

std::string local_location(std::string_view path) { return absl::StrCat("file:", path); }

/// Returns `access(volume, path)`, and says in a failure what was being done. An imported location
/// has not been qualified: it may have any spelling, and be anywhere.
auto attempt(Volumes& volumes, std::string_view action, std::string_view location,
             const auto& access, std::string_view target = "") {
  const Location parsed = Location::parse(location);
  const auto opened = volumes.open(parsed);
  // Only its owner can enter a part of the trash on HDFS. No client can name such a location.
  const auto owner = parsed.scheme == "hdfs" ? trash_owner(parsed.path) : std::nullopt;
  const ActingUser acting(owner ? *owner : ActingUser::current());
  const auto timer = metrics::time_storage(parsed.scheme, action.substr(0, action.find(' ')));
  try {
    return access(*opened->volume, parsed.path);
  } catch (const std::exception&) {
    opened->rethrow(action, location, target);
  }
}

Type type_of(Volumes& volumes, const std::string& location) {
  return attempt(volumes, "look at", location,
                 [](Volume& volume, Path path) { return volume.type_of(path); });
}

bool is_litter(const FileSystem::Entry& entry) {
  if (entry.type != Type::kDirectory) return is_hidden(entry);
  return entry.name.starts_with('.') || entry.name == "_temporary" ||
         entry.name.starts_with("_tmp.");
}

/// A warehouse given as a relative path is under the working directory, as a shell user expects.
std::string absolute_warehouse(const std::string& text) {
  const Location location = Location::parse(text);
  if (!location.scheme.empty() || text.starts_with('/')) return text;
  return local_location(std::filesystem::absolute(text).string());
}

}  // namespace

Directory DirectoryResolver::resolve(const std::string& location) {
  if (location.empty()) return {};
  Location parsed = Location::parse(location);
  Directory directory{location};
  const auto add_usual_name = [&] {
    if (warehouse_ == nullptr) return;
    std::string usual = warehouse_->usual_name(location);
    if (usual.starts_with("hdfs:") && std::ranges::count(directory.identities, usual) == 0)
      directory.identities.push_back(std::move(usual));
  };
  if (parsed.scheme.empty()) {  // It may be on either, so it is protected on both.
    add_usual_name();
    parsed.scheme = "file";
  }
  if (is_local(parsed)) {
    for (const std::string& path : links_.spellings(parsed.path))
      directory.identities.push_back(local_location(path));
  } else {
    directory.identities.push_back(parsed.canonical());
    add_usual_name();
  }
  return directory;
}

bool is_in_trash(std::string_view location) {
  return absl::StrContains(location, kTrashName) &&
         absl::StrContains(path_of(location) + "/", absl::StrCat("/", kTrashName, "/"));
}

void refuse_if_in_trash(const Directory& directory) {
  if (std::ranges::none_of(directory.identities, is_in_trash)) return;
  fail(ErrorKind::kFailed, "The location ", directory.location,
       " is in the trash; use `skep undrop`");
}

Warehouse::Warehouse(const Settings& settings, std::shared_ptr<FileSystem> stand_in)
    : volumes_(std::make_shared<Volumes>(settings, std::move(stand_in))),
      root_(qualify(absolute_warehouse(settings.warehouse))) {}

void Warehouse::create_root() const {
  if (is_remote(root_)) return;
  attempt(*volumes_, "create", root_, [](Volume&, Path path) { local::make_directories(path); });
  if (!local::is_writable(path_of(root_)))
    fail(ErrorKind::kFailed, "the warehouse ", root_, " is not writable");
}

std::string Warehouse::qualify(std::string_view text) const {
  if (text.size() > kMaxLocationBytes || !is_utf8(text) || absl::StrContains(text, '\0')) {
    fail(ErrorKind::kFailed, "A location must be UTF-8 text of at most ", kMaxLocationBytes,
         " bytes");
  }
  Location location = Location::parse(text);
  const bool is_relative = location.scheme.empty() && !location.path.starts_with('/');
  volumes_->complete(location);
  if (is_relative || (location.scheme == "file" && !is_local(location))) {
    fail(ErrorKind::kFailed, "The location ", text,
         " is not an absolute path such as file:/data/t");
  }
  Volumes::check_form(location);
  if (location.scheme == "hdfs" && location.authority.empty())
    fail(ErrorKind::kFailed, "The location ", text, " names no cluster, nor does fs.defaultFS");
  std::string qualified =
      is_local(location) ? location.canonical()
                         : absl::StrCat(location.scheme, "://", location.authority, location.path);
  if (is_in_trash(qualified)) refuse_if_in_trash({qualified, {qualified}});
  return qualified;
}

std::string Warehouse::usual_name(std::string_view location) const {
  const Location parsed = Location::parse(location);
  if (!parsed.path.starts_with('/')) return std::string(location);
  return volumes_->root_of(parsed) + parsed.path.substr(1);
}

bool Warehouse::can_reach(std::string_view location) const {
  try {
    return volumes_->open(Location::parse(location)) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

bool Warehouse::is_remote(std::string_view location) {
  return !location.empty() && !absl::StartsWithIgnoreCase(location, "file:");
}

bool Warehouse::moves_by_copying(std::string_view location) {
  return is_remote(location) && is_on_object_store(Location::parse(location));
}

bool Warehouse::answers(const std::string& location) const {
  if (!is_remote(location)) return true;
  // On HDFS anyone may look at the top. A bucket's policy may allow a prefix alone.
  const ActingUser server("");
  try {
    type_of(*volumes_,
            moves_by_copying(location) ? location : volumes_->root_of(Location::parse(location)));
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool Warehouse::exists(const std::string& location) const {
  return attempt(*volumes_, "look at", location,
                 [](Volume& volume, Path path) { return volume.exists(path); });
}

std::string Warehouse::read_file(const std::string& location, size_t most) const {
  refuse_if_in_trash(DirectoryResolver().resolve(location));
  if (type_of(*volumes_, location) != Type::kFile)
    fail(ErrorKind::kFailed, "There is no file ", location);
  std::string bytes = attempt(*volumes_, "read", location, [&](Volume& volume, Path path) {
    return volume.read(path, most + 1);
  });
  if (bytes.size() > most) fail(ErrorKind::kFailed, location, " is longer than ", most, " bytes");
  return bytes;
}

bool Warehouse::create_directory(const std::string& location) const {
  const Type type = type_of(*volumes_, location);
  if (type == Type::kDirectory) return false;
  if (type != Type::kMissing) {
    fail(ErrorKind::kFailed, location, " is not a directory or unable to create one");
  }
  attempt(*volumes_, "create", location,
          [](Volume& volume, Path path) { volume.create_directory(path); });
  return true;
}

std::optional<FileCount> Warehouse::count(const std::string& location,
                                          Volume::EntryTest ignores) const {
  try {
    return attempt(*volumes_, "list", location, [&](Volume& volume, Path path) {
      return volume.count(path, ignores, kMaxListedEntries);
    });
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<FileCount> Warehouse::count_files(const std::string& location) const {
  if (!is_remote(location)) return count(location, is_hidden);
  if (!can_reach(location)) return std::nullopt;
  // Or an alter of a thousand partitions on silent storage would take a thousand time-outs.
  constexpr std::chrono::seconds kRest(5);
  using Clock = std::chrono::steady_clock;
  const auto opened = volumes_->open(Location::parse(location));
  if (Clock::now() < opened->silent_until.load()) return std::nullopt;
  const auto total = count(location, is_hidden);
  if (!total && !answers(location)) opened->silent_until = Clock::now() + kRest;
  return total;
}

bool Warehouse::may_hold_files(const std::string& location) const {
  const auto total = count(location, [](const FileSystem::Entry&) { return false; });
  return !total || total->files > 0;
}

bool Warehouse::may_hold_data(const std::string& location) const {
  const auto total = count(location, is_litter);
  return !total || total->files > 0;
}

bool Warehouse::is_relative_link(const std::string& location) {
  return !is_remote(location) && local::is_relative_link(path_of(location));
}

bool Warehouse::is_one_volume(const std::string& location, const std::string& other) const {
  return volumes_->root_of(Location::parse(location)) == volumes_->root_of(Location::parse(other));
}

bool Warehouse::is_removable(const std::string& location) const {
  return attempt(*volumes_, "look at", location,
                 [](Volume& volume, Path path) { return volume.is_removable(path); });
}

void Warehouse::move(const std::string& source, const std::string& target,
                     const Checkpoint& checkpoint) const {
  attempt(
      *volumes_, "move", source,
      [&](Volume& volume, Path path) { volume.move(path, path_on(source, target), checkpoint); },
      target);
}

void Warehouse::try_move(const std::string& source, const std::string& target, bool keeps_source,
                         const Checkpoint& checkpoint) const {
  attempt(
      *volumes_, "move", source,
      [&](Volume& volume, Path path) {
        volume.try_move(path, path_on(source, target), keeps_source, checkpoint);
      },
      target);
}

void Warehouse::undo_move(const std::string& source, const std::string& target,
                          const Checkpoint& checkpoint) const {
  if (!is_one_volume(source, target)) return;  // It cannot have begun.
  attempt(
      *volumes_, "undo the move of", source,
      [&](Volume& volume, Path path) { volume.undo_move(path, path_of(target), checkpoint); },
      target);
}

std::string Warehouse::path_on(const std::string& source, const std::string& target) const {
  if (!is_one_volume(source, target)) throw std::runtime_error("that is on another file system");
  return path_of(target);
}

void Warehouse::remove(const std::string& location) const {
  attempt(*volumes_, "remove", location, [](Volume& volume, Path path) { volume.remove(path); });
}

void Warehouse::remove_if_no_files(const std::string& location) const {
  attempt(*volumes_, "remove", location,
          [](Volume& volume, Path path) { volume.remove_if_no_files(path); });
}

void Warehouse::remove_empty_parents(const std::string& location, const std::string& top) const {
  const auto remove_if_empty = [](Volume& volume, Path path) {
    return volume.remove_if_empty(path);
  };
  for (auto parent = parent_location(location);
       parent && *parent != top && is_within(top, *parent) &&
       attempt(*volumes_, "remove", *parent, remove_if_empty);
       parent = parent_location(*parent)) {
  }
}

void Warehouse::sync(const std::string& location) {
  if (!is_remote(location)) local::sync_directory(path_of(location));
}

std::vector<std::string> Warehouse::trash_candidates(const Directory& directory) const {
  const bool is_on_disk = !is_remote(directory.location);
  const std::string own = canonical_location(directory.location);
  const std::string start = DirectoryResolver(*this)
                                .resolve(std::string(parent_location(own).value_or(own)))
                                .identities.back();
  std::vector<std::string> homes;
  for (std::optional<std::string_view> above = start; above; above = parent_location(*above)) {
    homes.emplace_back(*above);
  }
  if (is_one_volume(root_, start)) homes.push_back(usual_name(root_));

  std::vector<std::string> candidates;
  for (const std::string& home : std::views::reverse(homes)) {
    if (!is_on_disk || local::is_one_mount(path_of(start), path_of(home)))
      candidates.push_back(child_location(home, kTrashName));
  }
  return candidates;
}

std::string Warehouse::prepare_trash(const std::string& trash) const {
  try {
    const auto path = attempt(*volumes_, "create", trash,
                              [](Volume& volume, Path own) { return volume.prepare_trash(own); });
    return path ? Location::parse(trash).canonical_root() + path->substr(1) : "";
  } catch (const Error&) {
    return "";
  }
}

}  // namespace skep
