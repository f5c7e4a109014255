#include "warehouse/tree_volume.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "model/location.h"
#include "warehouse/in_parallel.h"

namespace skep {

std::string TreeVolume::parent_of(const std::string& path) {
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

std::vector<Volume::Entry> TreeVolume::entries(const std::string& directory) {
  return list(directory, std::numeric_limits<size_t>::max()).value();
}

std::vector<Volume::Entry> TreeVolume::files_under(const std::string& directory,
                                                   EntryTest ignores) {
  // Links can lead in a circle, and each round would give the same files again.
  constexpr std::ptrdiff_t kMostDepth = 32;
  std::vector<Entry> files;
  for (std::vector<std::string> prefixes = {""}; !prefixes.empty();) {
    const std::string prefix = std::move(prefixes.back());
    prefixes.pop_back();
    if (std::ranges::count(prefix, '/') > kMostDepth)
      throw std::runtime_error("its directories are nested too deeply");
    for (Entry& entry : entries(prefix.empty() ? directory : child_location(directory, prefix))) {
      if (ignores(entry)) continue;
      if (!prefix.empty()) entry.name = child_location(prefix, entry.name);
      if (entry.type == Type::kDirectory) {
        prefixes.push_back(std::move(entry.name));
      } else {
        files.push_back(std::move(entry));
      }
    }
  }
  return files;
}

void TreeVolume::move_file(const std::string& source, const std::string& target,
                           std::int64_t /*size*/) {
  if (exists(target)) throw std::runtime_error(target + " exists");
  rename(source, target);
}

std::optional<FileCount> TreeVolume::count(const std::string& path, EntryTest ignores,
                                           size_t most) {
  FileCount total;
  return add_up(path, ignores, total, most) ? std::optional(total) : std::nullopt;
}

bool TreeVolume::add_up(const std::string& path, EntryTest ignores, FileCount& total,
                        size_t& room) {
  const auto found = list(path, room);
  if (!found || found->size() > room) return false;
  room -= found->size();
  for (const Entry& entry : *found) {
    if (ignores(entry)) continue;
    if (entry.type != Type::kDirectory) {
      ++total.files;
      total.bytes += entry.size;
    } else if (!add_up(child_location(path, entry.name), ignores, total, room)) {
      return false;
    }
  }
  return true;
}

void TreeVolume::move(const std::string& source, const std::string& target,
                      const Checkpoint& checkpoint) {
  if (!exists(source)) return;
  if (!exists(target)) {
    checkpoint();
    rename(source, target);
    return;
  }
  if (!is_real_directory(source) || type_of(target) != Type::kDirectory)
    throw std::runtime_error(target + " exists");
  move_contents(source, target, checkpoint);
  remove_if_empty(source);
}

void TreeVolume::move_contents(const std::string& source, const std::string& target,
                               const Checkpoint& checkpoint) {
  const std::vector<Entry> found = entries(source);
  in_parallel(found.size(), renames_at_once_, [&](size_t i) {
    move(child_location(source, found[i].name), child_location(target, found[i].name), checkpoint);
  });
}

void TreeVolume::try_move(const std::string& source, const std::string& target, bool keeps_source,
                          const Checkpoint& checkpoint) {
  keeps_source ? move_contents(source, target, checkpoint) : move(source, target, checkpoint);
}

void TreeVolume::undo_move(const std::string& source, const std::string& target,
                           const Checkpoint& checkpoint) {
  move(target, source, checkpoint);
}

void TreeVolume::remove_if_no_files(const std::string& path) {
  if (!is_real_directory(path)) return;
  for (const Entry& entry : entries(path)) {
    if (entry.type == Type::kDirectory) remove_if_no_files(child_location(path, entry.name));
  }
  remove_if_empty(path);
}

}  // namespace skep
