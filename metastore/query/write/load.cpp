#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include <algorithm>

#include "model/location.h"
#include "query/context/partitions.h"
#include "query/write/disk.h"
#include "query/write/statistics.h"
#include "query/write/table_write.h"
#include "query/write/write.h"
#include "warehouse/volumes.h"

namespace skep::query {
namespace {

using Found = FileSystem::Type;

constexpr std::string_view kWildcards = "*?[{";

/// Hadoop's patterns are the shell's, with `{a,b}` for a choice.
bool matches(const std::string& pattern, const std::string& name) {
  const size_t close = pattern.find('}');
  const size_t open = pattern.rfind('{', close);
  if (close == std::string::npos || open == std::string::npos)
    return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  const std::vector<std::string> choices =
      absl::StrSplit(pattern.substr(open + 1, close - open - 1), ',');
  return std::ranges::any_of(choices, [&](const std::string& choice) {
    return matches(pattern.substr(0, open) + choice + pattern.substr(close + 1), name);
  });
}

std::vector<std::string> expand(const Files& files, const std::string& pattern) {
  if (pattern.find_first_of(kWildcards) == std::string::npos ||
      files.type_of(pattern) != Found::kMissing)
    return {pattern};
  const size_t slash = pattern.rfind('/');
  const std::string last = pattern.substr(slash + 1);
  std::vector<std::string> found;
  const bool is_under_root = Location::parse(pattern).path.rfind('/') == 0;
  for (const std::string& parent :
       expand(files, pattern.substr(0, is_under_root ? slash + 1 : slash))) {
    if (files.type_of(parent) != Found::kDirectory) continue;
    for (const FileSystem::Entry& entry : files.entries(parent)) {
      if (entry.name == last || (!is_hidden(entry) && matches(last, entry.name)))
        found.push_back(child_location(parent, entry.name));
    }
  }
  return found;
}

std::vector<DataFile> source_files(Context& context, const ast::Load& load) {
  const Files& files = context.files;
  std::vector<DataFile> sources;
  for (const std::string& match :
       expand(files, given_location(context, load.path, load.is_local))) {
    if (files.type_of(match) == Found::kDirectory) {
      if (const auto inside = files.subdirectories(match); !inside.empty()) {
        fail(ErrorKind::kInvalidInput, "Invalid path '", load.path, "': it holds the directory ",
             child_location(match, inside.front()));
      }
    } else if (is_hidden({base_name(match)})) {
      fail(ErrorKind::kInvalidInput, "Invalid path '", load.path,
           "': a file whose name starts with . or _ is never read");
    }
    std::ranges::move(files.data_files(match), std::back_inserter(sources));
  }
  if (sources.empty())
    fail(ErrorKind::kInvalidInput, "Invalid path '", load.path, "': No files matching path");
  return sources;
}

std::string directory_of(const DataFile& file) {
  const std::string parent = file.location.substr(0, file.location.rfind('/') + 1);
  return canonical_location(disk::real_location(parent));
}

}  // namespace

void run_load(Context& context, const ast::Load& load) {
  const Files& files = context.files;
  const ast::Destination& destination = load.destination;
  if (!destination.table) fail(ErrorKind::kInvalidInput, "LOAD DATA needs a table");
  const WriteLocks locks(context, lock_targets(context, destination));
  Publication publication(context);
  std::deque<TableWrite> writes;
  TableWrite& write = writes.emplace_back(
      context, publication, context.catalog.table(*destination.table), mode_of(destination));
  std::vector<std::string> values;
  for (const auto& value : partition_values(context, write.table(), destination.partition)) {
    if (!value) {
      fail_at(destination.place, ErrorKind::kUnsupported,
              "LOAD DATA needs a value for each partition key of ", full_name(write.table()));
    }
    values.push_back(*value);
  }
  std::vector<DataFile> sources = source_files(context, load);
  TableWrite::Part& part = write.part(values);
  part.rows.reset();
  Delivery& delivery = part.delivery;
  if (context.settings.checks_loaded_files) {
    const Layout layout = write.layout(part);
    for (const DataFile& file : sources) check_file(layout, file, files);
  }

  // A source is removed only once the table has it, so a failure loses nothing.
  std::vector<std::string> moved;
  std::set<std::string> emptied;
  std::set<std::string> names;
  for (const DataFile& file : sources) {
    context.environment.execution.check_cancelled();
    const bool is_there = is_within(canonical_location(delivery.target), directory_of(file));
    if (is_there && !load.is_local && !delivery.replaces) continue;
    const std::string staged =
        child_location(delivery.staged, take_name(base_name(file.location), names));
    const bool is_linked = !load.is_local && disk::holds(file.location) && disk::holds(staged) &&
                           disk::link(file.location, staged);
    delivery.files.push_back({staged, is_linked ? file.size : files.copy(file, staged)});
    if (load.is_local || is_there) continue;
    moved.push_back(file.location);
    emptied.insert(directory_of(file));
  }
  check_may_change(context, {emptied.begin(), emptied.end()});
  context.notify("Loading data to table " + full_name(write.table()));
  forget_statistics_at(context, emptied);
  commit(context, publication, locks, writes);
  for (const std::string& source : moved) {
    try {
      files.remove(source);
    } catch (const Error& error) {
      context.notify(
          absl::StrCat("The file was loaded, but stays where it was too: ", error.what()));
    }
  }
}

}  // namespace skep::query
