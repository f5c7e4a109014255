#include "query/write/publication.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <ranges>

#include "base/error.h"
#include "base/log.h"
#include "model/location.h"
#include "query/write/disk.h"
#include "warehouse/in_parallel.h"
#include "warehouse/volumes.h"

namespace skep::query {
namespace {

using Entry = FileSystem::Entry;

std::string parent_of(const std::string& location) {
  const Location parsed = Location::parse(location);
  if (parsed.path == "/") return location;
  const std::string parent = std::filesystem::path(parsed.path).parent_path();
  return is_local(parsed) ? "file:" + parent
                          : absl::StrCat(parsed.scheme, "://", parsed.authority, parent);
}

/// A hidden entry, such as an Avro schema, unless it describes the files that are replaced.
bool outlasts_overwrite(const Entry& entry) {
  return is_hidden(entry) && !entry.name.ends_with(".crc") && entry.name != "_SUCCESS" &&
         entry.name != "_metadata" && entry.name != "_common_metadata" &&
         entry.name != kUnregisteredMark;
}

}  // namespace

std::string take_name(const std::string& name, std::set<std::string>& taken) {
  const size_t dot = std::min(name.rfind('.'), name.size());
  std::string free = name;
  for (int copy = 1; !taken.insert(free).second; ++copy)
    free = absl::StrCat(name.substr(0, dot), "_copy_", copy, name.substr(dot));
  return free;
}

std::string given_location(Context& context, const std::string& path, bool is_local) {
  if (path.empty()) fail(ErrorKind::kInvalidInput, "The path is empty");
  if (const std::string scheme = Location::parse(path).scheme; !scheme.empty()) {
    if (is_local && scheme != "file")
      fail(ErrorKind::kInvalidInput, "A LOCAL path cannot be on '", scheme, "'");
    return context.files.admit(path);
  }
  if (is_local || disk::holds(context.files.qualify("/")))
    return context.files.admit("file:" + std::filesystem::absolute(path).string());
  return context.files.admit(
      path.starts_with('/') ? path : absl::StrCat("/user/", context.environment.user, "/", path));
}

Publication::~Publication() {
  try {
    undo();
  } catch (const std::exception& error) {
    log::error(absl::StrCat("a failed write is only partly undone: ", error.what()));
  }
}

void Publication::undo() {
  const auto steps = std::exchange(undo_, {});
  for (const auto& step : std::views::reverse(steps)) step();
  if (has_kept_) return;
  for (auto& [home, staging] : stagings_) staging.set_holds_old_files(false);
}

void Publication::keep() {
  undo_.clear();
  has_kept_ = true;
}

Staging& Publication::staging_in(const std::string& home, const Target& subject) {
  return stagings_.try_emplace(home, context_, home, subject).first->second;
}

/// Beside the table where that can be had: what is inside a table never goes to the trash.
Staging& Publication::staging_for(const std::string& target, const std::string& top,
                                  const Target& subject) {
  if (disk::holds(target)) {
    const std::string inside = disk::nearest_existing(target);
    for (const std::string& place : {parent_of(top), top, parent_of(target)}) {
      const std::string home = disk::nearest_existing(place);
      if (context_.files.allows(home) && disk::can_stage_in(home, inside))
        return staging_in(home, subject);
    }
    return staging_in(inside, subject);
  }
  if (!stagings_.contains(top)) {
    try {
      return staging_in(parent_of(top), subject);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the rights may end at the table.
    }
  }
  return staging_in(top, subject);
}

Delivery Publication::stage(const std::string& target, const std::string& top,
                            const Target& subject) {
  const Files& files = context_.files;
  refuse_if_in_trash(DirectoryResolver().resolve(target));
  files.check_allowed(target);
  Delivery delivery{.target = disk::real_location(files.qualify(target))};
  const FileSystem::Type type = files.type_of(delivery.target);
  if (type == FileSystem::Type::kFile)
    fail(ErrorKind::kFailed, "Cannot write to ", target, ": it is a file, not a directory");
  std::string real_top = disk::real_location(files.qualify(top));
  if (!is_within(real_top, delivery.target)) real_top = delivery.target;
  delivery.staging = &staging_for(delivery.target, real_top, subject);

  // Named after the target, for whoever looks for its old files in the trash.
  const std::string inside = delivery.target.substr(real_top.size());
  const std::string label = subject.table.empty() ? "directory" : subject.table;
  const size_t earlier = labels_[label + inside]++;
  delivery.staged = absl::StrCat(delivery.staging->contents(), "/", label,
                                 earlier == 0 ? "" : absl::StrCat(".", earlier), inside);
  files.create_directory(delivery.staged);
  if (disk::holds(delivery.target))
    disk::imitate(delivery.staged, type == FileSystem::Type::kMissing ? real_top : delivery.target);
  return delivery;
}

void Publication::publish(const std::vector<const Delivery*>& deliveries) {
  std::vector<std::string> staged;
  for (const Delivery* delivery : deliveries) {
    staged.push_back(delivery->staged);
    for (const DataFile& file : delivery->files) staged.push_back(file.location);
  }
  disk::sync(staged);
  context_.environment.execution.check_cancelled();

  std::set<std::string> changed;
  for (const Delivery* delivery : deliveries) {
    const std::vector<Entry> present = context_.files.entries(delivery->target);
    if (delivery->replaces && !present.empty()) delivery->staging->set_holds_old_files(true);
    if (rename_whole(*delivery, present)) {
      const std::string home = parent_of(parent_of(delivery->staging->contents()));
      for (std::string above = delivery->target; above != home && above != parent_of(above);)
        changed.insert(above = parent_of(above));
      continue;
    }
    context_.files.create_directory(delivery->target);
    delivery->replaces ? replace_one_by_one(*delivery) : add(*delivery, present);
    changed.insert(delivery->target);
  }
  disk::sync({changed.begin(), changed.end()});
}

bool Publication::rename_whole(const Delivery& delivery, const std::vector<Entry>& present) {
  const std::string& target = delivery.target;
  const std::string& staged = delivery.staged;
  if (!disk::holds(target)) return false;
  const auto must = [target](bool has_worked) {
    if (!has_worked) fail(ErrorKind::kFailed, "cannot put back the files of ", target);
  };
  if (context_.files.type_of(target) == FileSystem::Type::kMissing) {
    disk::make_directories(parent_of(target));
    if (!disk::rename(staged, target)) return false;
    undo_.emplace_back([=] { must(disk::rename(target, staged)); });
    return true;
  }
  // A shell that is in the directory would be left in the old one.
  std::error_code ignored;
  if (!delivery.replaces || target == "file:" + std::filesystem::current_path(ignored).string() ||
      !disk::exchange(staged, target))
    return false;
  undo_.emplace_back([=] { must(disk::exchange(target, staged)); });
  for (const Entry& entry : present) {
    if (!outlasts_overwrite(entry)) continue;
    const std::string old_place = child_location(staged, entry.name);
    const std::string new_place = child_location(target, entry.name);
    if (disk::rename(old_place, new_place))
      undo_.emplace_back([=] { must(disk::rename(new_place, old_place)); });
  }
  return true;
}

void Publication::add(const Delivery& delivery, const std::vector<Entry>& present) {
  std::set<std::string> taken;
  for (const Entry& entry : present) taken.insert(entry.name);
  std::vector<Move> moves;
  moves.reserve(delivery.files.size());
  for (const DataFile& file : delivery.files)
    moves.push_back(
        {file, child_location(delivery.target, take_name(base_name(file.location), taken))});
  move(moves);
}

/// An old file stays until the new ones are in, unless one of them needs its name.
void Publication::replace_one_by_one(const Delivery& delivery) {
  const Files& files = context_.files;
  std::set<std::string> new_names;
  for (const DataFile& file : delivery.files) new_names.insert(base_name(file.location));
  std::vector<DataFile> old_files = files.data_files(delivery.target);
  for (const Entry& entry : files.entries(delivery.target)) {
    if (is_hidden(entry) && entry.type == FileSystem::Type::kFile && !outlasts_overwrite(entry))
      old_files.push_back({child_location(delivery.target, entry.name), entry.size});
  }
  std::vector<Move> before;
  std::vector<Move> after;
  for (const DataFile& file : old_files) {
    const std::string name(relative_location(delivery.target, file.location).value_or(""));
    // Or files would be taken out of whatever a link leads to.
    if (const std::string parent = parent_of(file.location); disk::real_location(parent) != parent)
      fail(ErrorKind::kFailed, "Cannot overwrite ", delivery.target, ": it holds the link ",
           parent);
    (new_names.contains(name) ? before : after)
        .push_back({file, absl::StrCat(delivery.staged, "/old/", name)});
  }
  move(before);
  add(delivery, {});
  move(after);
  for (const std::string& name : files.subdirectories(delivery.target))
    files.warehouse().remove_if_no_files(child_location(delivery.target, name));
}

void Publication::move(const std::vector<Move>& moves) {
  if (moves.empty()) return;
  const Files& files = context_.files;
  std::mutex mutex;
  in_parallel(moves.size(), disk::holds(moves.front().target) ? 1 : kRemoteDirectoriesAtOnce,
              [&](size_t i) {
                files.move(moves[i].file, moves[i].target);
                const std::scoped_lock lock(mutex);
                undo_.emplace_back([&files, done = moves[i]] {
                  files.move({done.target, done.file.size}, done.file.location);
                });
              });
}

}  // namespace skep::query
