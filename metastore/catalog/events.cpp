#include "catalog/events.h"

#include <skep/partition_name.h>

#include "base/clock.h"
#include "catalog/announce.h"
#include "catalog/event_messages.h"
#include "model/selector.h"
#include "store/selection.h"

namespace skep::catalog {
namespace {

// Clients ask again until they get nothing, so an answer may stop early.
constexpr size_t kMostBytesPerAnswer = size_t{16} * 1024 * 1024;

using Names = std::set<std::string>;

Names normalized(const std::vector<std::string>& names) {
  Names set;
  for (const std::string& name : names) set.insert(normalize_name(name));
  return set;
}

bool admits(const Names& wanted, const std::string& name) {
  return wanted.empty() || wanted.contains(name);
}

bool admits(const std::string& wanted, const std::string& name) {
  return wanted.empty() || wanted == name;
}

/// An event about no object, such as a commit, concerns every database.
bool concerns(const store::EventHeading& heading, const DatabaseName& database) {
  return (heading.catalog.empty() || heading.catalog == database.catalog) &&
         (heading.database.empty() || database.name == "*" || heading.database == database.name);
}

hms::NotificationEvent render(const Snapshot& snapshot, const store::EventHeading& heading) {
  hms::NotificationEvent event;
  event.eventId = heading.id;
  event.eventTime = heading.time;
  event.eventType = heading.type;
  if (!heading.catalog.empty()) event.__set_catName(heading.catalog);
  if (!heading.database.empty()) event.__set_dbName(heading.database);
  if (!heading.table.empty()) event.__set_tableName(heading.table);
  event.message = render_message(snapshot, heading);
  return event;
}

/// None for no values.
std::vector<store::PartitionRecord> partition_with(const Snapshot& snapshot,
                                                   const store::TableOutline& table,
                                                   const std::vector<std::string>& values) {
  if (values.empty()) return {};
  return store::selected_partitions(snapshot, table, {Selector::Values{values}});
}

/// As `path#checksum#backup#subdirectory`. The middle two are for Hive's replication.
std::vector<std::string> files_of(const hms::InsertEventRequestData& insert) {
  std::vector<std::string> files;
  files.reserve(insert.filesAdded.size());
  for (size_t i = 0; i < insert.filesAdded.size(); ++i) {
    files.push_back(
        absl::StrCat(insert.filesAdded[i], "###",
                     i < insert.subDirectoryList.size() ? insert.subDirectoryList[i] : ""));
  }
  return files;
}

std::string name_to_mark(const store::TableOutline& table, const Parameters& spec) {
  std::vector<std::string> values;
  for (const hms::FieldSchema& key : table.keys) {
    if (!spec.contains(key.name))
      fail(ErrorKind::kInvalidObject, "No value found for key: ", key.name);
    values.push_back(spec.at(key.name));
  }
  std::string name = partition_name(table.keys, values);
  check_key_text("partition name", name, kMaxPartitionNameBytes);
  return name;
}

}  // namespace

std::int64_t Events::current_id() const {
  return context_.store.read(store::read_counters).last_event_id;
}

std::vector<hms::NotificationEvent> Events::next(
    const hms::NotificationEventRequest& request) const {
  const std::string catalog = normalize_name(request.catName);
  const std::string database = normalize_name(request.dbName);
  const Names tables = normalized(request.tableNames);
  const Names types(request.eventTypeList.begin(), request.eventTypeList.end());
  const Names skipped(request.eventTypeSkipList.begin(), request.eventTypeSkipList.end());
  std::vector<hms::NotificationEvent> events;
  size_t bytes = 0;
  context_.store.read([&](const Snapshot& snapshot) {
    store::scan_events(
        snapshot, request.lastEvent, /*wants_details=*/true,
        [&](const store::EventHeading& heading) {
          if (!admits(catalog, heading.catalog) || !admits(database, heading.database) ||
              !admits(tables, heading.table) || !admits(types, heading.type) ||
              skipped.contains(heading.type)) {
            return true;
          }
          bytes += events.emplace_back(render(snapshot, heading)).message.size();
          return std::ssize(events) != request.maxEvents && bytes < kMostBytesPerAnswer;
        });
  });
  for (hms::NotificationEvent& event : events) pack_message(event, context_.settings.event_format);
  return events;
}

std::int64_t Events::count(const hms::NotificationEventsCountRequest& request) const {
  const DatabaseName database(request.dbName, request.catName);
  const Names tables = normalized(request.tableNames);
  std::int64_t count = 0;
  context_.store.read([&](const Snapshot& snapshot) {
    store::scan_events(snapshot, request.fromEventId, /*wants_details=*/false,
                       [&](const store::EventHeading& heading) {
                         if ((request.__isset.toEventId && heading.id > request.toEventId) ||
                             (request.__isset.limit && count >= request.limit))
                           return false;
                         if (concerns(heading, database) && admits(tables, heading.table)) ++count;
                         return true;
                       });
  });
  return count;
}

std::vector<std::int64_t> Events::report_inserts(
    const Caller& /*caller*/, const TableName& table,
    const std::vector<hms::InsertEventRequestData>& inserts) const {
  return context_.store.write([&](Transaction& transaction) {
    const store::TableOutline outline = store::require_table(transaction, table);
    std::vector<std::int64_t> ids;
    ids.reserve(inserts.size());
    for (const hms::InsertEventRequestData& insert : inserts) {
      // Old clients do not say, and Hive takes that for an overwrite.
      ids.push_back(
          Announcer(context_, transaction)
              .about_table(event::kInsert, outline,
                           {.partitions = partition_with(transaction, outline, insert.partitionVal),
                            .files = files_of(insert),
                            .replaces_files = !insert.__isset.replace || insert.replace}));
    }
    std::erase(ids, 0);
    return ids;
  });
}

std::vector<std::int64_t> Events::report_reloads(
    const Caller& /*caller*/, const TableName& table,
    const std::vector<std::vector<std::string>>& partitions, bool is_refresh) const {
  return context_.store.write([&](Transaction& transaction) {
    const store::TableOutline outline = store::require_table(transaction, table);
    std::vector<std::int64_t> ids;
    ids.reserve(partitions.size());
    for (const std::vector<std::string>& values : partitions) {
      ids.push_back(Announcer(context_, transaction)
                        .about_table(event::kReload, outline,
                                     {.partitions = partition_with(transaction, outline, values),
                                      .replaces_files = !is_refresh}));
    }
    std::erase(ids, 0);
    return ids;
  });
}

void Events::report_writes(const Caller& /*caller*/,
                           const std::vector<hms::WriteNotificationLogRequest>& writes) const {
  context_.store.write([&](Transaction& transaction) {
    for (const hms::WriteNotificationLogRequest& write : writes) {
      const store::TableOutline table =
          store::require_table(transaction, {write.dbName, write.tblName});
      const std::int64_t id =
          Announcer(context_, transaction)
              .about_table(event::kAcidWrite, table,
                           {.partitions = partition_with(transaction, table, write.partitionVals),
                            .files = files_of(write.fileInfo),
                            .transaction_ids = {write.txnId},
                            .write_ids = {write.writeId}});
      if (id != 0) store::link_write_event(transaction, write.txnId, id);
    }
  });
}

std::vector<hms::WriteEventInfo> Events::writes_of(
    const hms::GetAllWriteEventInfoRequest& request) const {
  const TableName wanted(request.dbName, request.tblName);
  std::vector<hms::WriteEventInfo> writes;
  context_.store.read([&](const Snapshot& snapshot) {
    for (const std::int64_t id : store::write_events_of(snapshot, request.txnId)) {
      store::scan_events(snapshot, id - 1, /*wants_details=*/true,
                         [&](const store::EventHeading& heading) {
                           if (admits(wanted.database.name, heading.database) &&
                               admits(wanted.name, heading.table)) {
                             writes.push_back(render_write(snapshot, heading));
                           }
                           return false;
                         });
    }
  });
  return writes;
}

void Events::mark_loaded(const Caller& /*caller*/, const TableName& table,
                         const Parameters& spec) const {
  context_.store.write([&](Transaction& transaction) {
    const store::TableOutline outline = store::require_table(transaction, table);
    store::mark_partition(transaction, outline.id, name_to_mark(outline, spec));
  });
}

bool Events::is_marked_loaded(const TableName& table, const Parameters& spec) const {
  return context_.store.read([&](const Snapshot& snapshot) {
    const store::TableOutline outline = store::require_table(snapshot, table);
    return store::is_partition_marked(snapshot, outline.id, name_to_mark(outline, spec));
  });
}

bool Events::expire() const {
  const std::int64_t time = (now_millis() - context_.settings.event_retention.count()) / 1000;
  if (!context_.store.read(
          [&](const Snapshot& snapshot) { return store::has_old_events(snapshot, time); }))
    return false;
  context_.store.write([&](Transaction& transaction) { store::prune_events(transaction, time); });
  return true;
}

}  // namespace skep::catalog
