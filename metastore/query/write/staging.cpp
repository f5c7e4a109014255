#include "query/write/staging.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "model/location.h"
#include "model/parameters.h"
#include "query/context/storage.h"
#include "query/write/disk.h"
#include "query/write/process.h"
#include "warehouse/warehouse.h"

namespace skep::query {
namespace {

constexpr std::string_view kPrefix = ".skep-staging-";
/// Then the second at which it expires, and an id.
constexpr std::string_view kKeptPrefix = ".skep-overwritten-until-";
constexpr std::string_view kContents = "files";
/// Its lines are an `Owner`.
constexpr std::string_view kOwnerFile = "owner";
constexpr std::string_view kOldFilesMark = "holds-old-files";

struct Owner {
  std::string host;
  Target subject;
};

Owner read_owner(const Files& files, const std::string& staging) {
  constexpr size_t kMostBytes = 4096;
  const std::array<std::string, 3> lines = absl::StrSplit(
      files.warehouse().read_file(child_location(staging, kOwnerFile), kMostBytes), '\n');
  return {lines[0], {lines[1], lines[2]}};
}

void write_file(const Files& files, const std::string& location, std::string_view text) {
  const auto file = files.create(location);
  file->write(text);
  file->close();
}

std::string_view id_of(std::string_view staging) {
  return staging.substr(staging.rfind(kPrefix) + kPrefix.size());
}

/// A metastore has no call to put files in its trash, but it does so with those of a dropped table.
void drop_as_table(Context& context, const std::string& staging) {
  constexpr size_t kMostNameBytes = 80;
  const Target subject = read_owner(context.files, staging).subject;
  std::string name = subject.table.empty() ? "directory" : subject.table.substr(0, kMostNameBytes);
  std::ranges::replace_if(name, [](unsigned char c) { return !absl::ascii_isalnum(c); }, '_');
  hms::Table table;
  table.dbName = subject.database;
  table.tableName = absl::StrCat(name, "_overwritten_", id_of(staging));
  table.__set_owner(context.environment.user);
  table.__set_tableType(std::string(table_type::kManaged));
  table.__set_sd(new_storage({.format = "textfile"}, {{"line", Kind::kString}}, context.settings));
  table.sd.__set_location(child_location(staging, kContents));
  table.parameters["DO_NOT_UPDATE_STATS"] = "true";
  Client& client = context.catalog.client();
  if (!client.table_exists(table.dbName, table.tableName)) client.create_table(table);
  client.drop_table(table.dbName, table.tableName);
}

void move_to_trash(Context& context, const std::string& staging) {
  const Warehouse& warehouse = context.files.warehouse();
  const std::string contents = child_location(staging, kContents);
  if (!warehouse.may_hold_files(contents)) return;
  std::string cause = "the metastore did not take them";
  try {
    drop_as_table(context, staging);
    if (!warehouse.may_hold_files(contents)) return;
    // There the metastore may still be copying them. A later write removes what is left.
    if (Warehouse::moves_by_copying(contents)) return;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kUnreachable || error.kind() == ErrorKind::kOutcomeUnknown)
      throw;
    cause = error.kind() == ErrorKind::kForbidden ? "that takes the right to create a table there"
                                                  : error.what();
  }
  const std::int64_t expiry = (now_millis() + context.settings.trash_retention.count()) / 1000;
  const std::string kept = absl::StrCat(staging.substr(0, staging.rfind(kPrefix)), kKeptPrefix,
                                        expiry, "-", id_of(staging));
  warehouse.move(contents, kept, [] {});
  context.notify(absl::StrCat("The old files are in ", kept, " and not in the trash: ", cause));
}

bool has_expired(std::string_view name) {
  if (!absl::ConsumePrefix(&name, kKeptPrefix)) return false;
  const auto expiry = parse_integer(name.substr(0, name.find('-')));
  return expiry && *expiry <= now_millis() / 1000;
}

void clear(Context& context, const std::string& staging, bool holds_old_files) {
  const std::string contents = child_location(staging, kContents);
  if (holds_old_files) {
    move_to_trash(context, staging);
    if (context.files.warehouse().may_hold_files(contents)) return;
  }
  // The owner's file outlasts the rest, so that a later write can finish this.
  context.files.remove(contents);
  context.files.remove(staging);
}

bool purges_old_files(Context& context, const Target& subject) {
  if (subject.table.empty()) return false;
  const auto table = context.catalog.find_table({subject.database, subject.table});
  return table && (is_temporary(*table) || is_true(table->parameters, "auto.purge"));
}

void clear_if_dead(Context& context, const std::string& staging) {
  const Warehouse& warehouse = context.files.warehouse();
  const std::string process = staging.substr(staging.rfind('_') + 1);
  // Its process has not got that far, or `skep undrop` has brought it back.
  if (!warehouse.exists(child_location(staging, kOwnerFile))) {
    if (disk::holds(staging) && has_ended(host_name(), process))
      warehouse.remove_if_no_files(staging);
    return;
  }
  const auto lock = disk::holds(staging) ? disk::try_lock(staging) : std::nullopt;
  if (disk::holds(staging) ? lock.has_value()
                           : has_ended(read_owner(context.files, staging).host, process))
    clear(context, staging, warehouse.exists(child_location(staging, kOldFilesMark)));
}

}  // namespace

Staging::Staging(Context& context, const std::string& home, Target subject)
    : context_(context),
      subject_(std::move(subject)),
      location_(child_location(home, absl::StrCat(kPrefix, unique_id()))) {
  clear_dead_ones(home);
  if (disk::holds(home)) {
    disk::make_directories(location_);
    lock_ = disk::try_lock(location_);
  } else {
    context.files.create_directory(location_);
  }
  try {
    write_file(context.files, child_location(location_, kOwnerFile),
               absl::StrCat(host_name(), "\n", subject_.database, "\n", subject_.table));
  } catch (const Error&) {
    context.files.remove(location_);
    throw;
  }
}

Staging::~Staging() {
  try {
    // After a failure, the old files may be the only whole copy.
    const bool purges =
        holds_old_files_ && std::uncaught_exceptions() == 0 && purges_old_files(context_, subject_);
    clear(context_, location_, holds_old_files_ && !purges);
  } catch (const std::exception& error) {
    log::warning(absl::StrCat(location_, " stays until the next write: ", error.what()));
  }
}

std::string Staging::contents() const { return child_location(location_, kContents); }

void Staging::set_holds_old_files(bool holds) {
  if (holds == holds_old_files_) return;
  const std::string mark = child_location(location_, kOldFilesMark);
  holds ? write_file(context_.files, mark, "") : context_.files.remove(mark);
  holds_old_files_ = holds;
}

void Staging::clear_dead_ones(const std::string& home) {
  for (const FileSystem::Entry& entry : context_.files.entries(home)) {
    if (!entry.name.starts_with(".skep-")) continue;
    const std::string location = child_location(home, entry.name);
    try {
      if (entry.name.starts_with(kPrefix)) clear_if_dead(context_, location);
      if (has_expired(entry.name)) context_.files.remove(location);
    } catch (const Error& error) {
      log::warning(absl::StrCat("what an earlier write left stays: ", error.what()));
    }
  }
}

}  // namespace skep::query
