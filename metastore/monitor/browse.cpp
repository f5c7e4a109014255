#include "monitor/browse.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/clock.h"
#include "base/masking.h"
#include "base/text.h"
#include "store/catalogs.h"
#include "store/databases.h"
#include "store/events.h"

namespace skep::monitor {
namespace {

using catalog::Catalog;
using store::Snapshot;

constexpr std::int64_t kPageSize = 50;
/// Counting a million partitions would take longer than all the rest of a page.
constexpr std::int64_t kMostCounted = 10'000;

/// Empty if it is not given.
std::string text_in(const Query& query, std::string_view key) {
  const auto found = query.find(key);
  if (found == query.end()) return "";
  if (!is_utf8(found->second) || absl::StrContains(found->second, '\0'))
    fail(ErrorKind::kInvalidInput, "'", key, "' is not text");
  return found->second;
}

/// Zero if it is not given.
std::int64_t number_in(const Query& query, std::string_view key) {
  const std::string text = text_in(query, key);
  const auto number = text.empty() ? 0 : parse_integer(text);
  if (!number || *number < 0) fail(ErrorKind::kInvalidInput, "'", key, "' is not a count");
  return *number;
}

DatabaseName database_in(const Query& query) {
  return DatabaseName(text_in(query, "db"), text_in(query, "catalog"));
}

TableName table_in(const Query& query) { return {database_in(query), text_in(query, "table")}; }

/// `rest` runs from the query's offset to past the end of the page, if there is that much.
Json page_of(const Query& query, auto&& rest, const auto& describe_one) {
  const std::int64_t offset = number_in(query, "offset");
  Json rows = Json::array();
  for (const auto& item : rest | std::views::take(kPageSize)) rows.push_back(describe_one(item));
  return {{"rows", rows},
          {"previous", offset > 0 ? Json(std::max<std::int64_t>(offset - kPageSize, 0)) : Json()},
          {"next", std::ssize(rest) > kPageSize ? Json(offset + kPageSize) : Json()}};
}

Json page_of_all(const Query& query, auto&& all, const auto& describe_one) {
  return page_of(query, all | std::views::drop(number_in(query, "offset")), describe_one);
}

Json time_or_null(std::int64_t seconds) {
  return seconds > 0 ? Json(format_time(seconds)) : Json();
}

Json describe_properties(const Parameters& properties) {
  Json rows = Json::array();
  for (const auto& [key, value] : properties)
    rows.push_back({{"key", key}, {"value", masked_property(key, value)}});
  return rows;
}

Json describe_columns(const std::vector<hms::FieldSchema>& columns) {
  Json rows = Json::array();
  for (const hms::FieldSchema& column : columns) {
    rows.push_back(
        {{"name", column.name}, {"type", column.type}, {"comment", masked_text(column.comment)}});
  }
  return rows;
}

Json describe_database(const DatabaseName& name) {
  return {{"catalog", name.catalog}, {"database", name.name}};
}

Json describe_table(const store::TableEntry& table) {
  Json described = describe_database(table.name.database);
  described.update({{"table", table.name.name}, {"type", table.type}});
  return described;
}

std::string parameter(const Parameters& parameters, const std::string& key) {
  const auto found = parameters.find(key);
  return found == parameters.end() ? "" : masked_text(found->second);
}

Json databases(const Catalog& catalog, const Query& query) {
  const std::string part = normalize_name(text_in(query, "q"));
  std::vector<DatabaseName> found;
  catalog.context.store.read([&](const Snapshot& snapshot) {
    for (const std::string& within : store::catalog_names(snapshot)) {
      for (const std::string& name : store::database_names(snapshot, within)) {
        if (absl::StrContains(name, part)) found.emplace_back(name, within);
      }
    }
  });
  return page_of_all(query, found, describe_database);
}

/// What comes before a dot is looked for in the database's name, unless a table's name has it all.
Json tables(const Catalog& catalog, const Query& query) {
  const std::string words = normalize_name(text_in(query, "q"));
  const size_t dot = words.find('.');
  const std::int64_t offset = number_in(query, "offset");
  const auto found = catalog.context.store.read([&](const Snapshot& snapshot) {
    if (dot == std::string::npos || !store::search_tables(snapshot, "", words, 0, 1).empty())
      return store::search_tables(snapshot, "", words, offset, kPageSize + 1);
    return store::search_tables(snapshot, words.substr(0, dot), words.substr(dot + 1), offset,
                                kPageSize + 1);
  });
  return page_of(query, found, describe_table);
}

Json database(const Catalog& catalog, const Query& query) {
  const DatabaseName name = database_in(query);
  return catalog.context.store.read([&](const Snapshot& snapshot) -> Json {
    const auto record = store::find_database(snapshot, name);
    if (!record) fail(ErrorKind::kNoSuchObject, name.name, " database not found");
    const hms::Database& definition = record->definition;
    const auto listed =
        store::list_tables(snapshot, record->id, number_in(query, "offset"), kPageSize + 1);
    return {{"catalog", name.catalog},
            {"database", name.name},
            {"comment", masked_text(definition.description)},
            {"owner", definition.ownerName},
            {"createdAt", time_or_null(definition.createTime)},
            {"location", masked_text(definition.locationUri)},
            {"managedLocation", masked_text(definition.managedLocationUri)},
            {"properties", describe_properties(definition.parameters)},
            {"tables", page_of(query, listed, describe_table)}};
  });
}

Json table(const Catalog& catalog, const Query& query) {
  const TableName name = table_in(query);
  return catalog.context.store.read([&](const Snapshot& snapshot) {
    const auto [outline, definition] = store::require_whole_table(snapshot, name);
    const hms::StorageDescriptor& storage = definition.sd;
    const std::int64_t count = store::count_partitions(snapshot, outline.id, kMostCounted + 1);
    Json described = describe_table({name, definition.tableType});
    described.update({{"comment", parameter(definition.parameters, "comment")},
                      {"owner", definition.owner},
                      {"createdAt", time_or_null(definition.createTime)},
                      {"location", masked_text(storage.location)},
                      {"inputFormat", storage.inputFormat},
                      {"serde", storage.serdeInfo.serializationLib},
                      {"viewText", masked_text(definition.viewOriginalText)},
                      {"columns", describe_columns(storage.cols)},
                      {"partitionKeys", describe_columns(definition.partitionKeys)},
                      {"partitions", std::min(count, kMostCounted)},
                      {"hasMorePartitions", count > kMostCounted},
                      {"properties", describe_properties(definition.parameters)},
                      {"serdeProperties", describe_properties(storage.serdeInfo.parameters)}});
    return described;
  });
}

/// A page starts at a name, not at an offset, so the last of a million costs as much as the first.
Json partitions(const Catalog& catalog, const Query& query) {
  const TableName name = table_in(query);
  const std::string prefix = text_in(query, "prefix");
  const std::string first = std::max(prefix, text_in(query, "from"));
  return catalog.context.store.read([&](const Snapshot& snapshot) -> Json {
    const store::TableOutline outline = store::require_table(snapshot, name);
    Json rows = Json::array();
    Json next;
    store::scan_partitions(snapshot, outline.id, first, [&](const store::PartitionRecord& record) {
      if (!record.name.starts_with(prefix)) return false;
      if (std::ssize(rows) == kPageSize) {
        next = record.name;
        return false;
      }
      rows.push_back({{"name", record.name},
                      {"location", masked_text(record.location(outline))},
                      {"createdAt", time_or_null(record.create_time)},
                      {"rows", parameter(record.parameters, "numRows")},
                      {"bytes", parameter(record.parameters, "totalSize")}});
      return true;
    });
    const auto before =
        store::partition_names_before(snapshot, outline.id, prefix, first, kPageSize);
    return {{"rows", rows},
            {"previous", before.empty() ? Json() : Json(before.back())},
            {"next", next}};
  });
}

Json locks(const Catalog& catalog, const Query& query) {
  const std::int64_t offset = std::min<std::int64_t>(number_in(query, "offset"), INT32_MAX);
  const auto first = catalog.locks.show_first(offset + kPageSize + 1);
  return page_of_all(query, first, [](const auto& lock) { return describe(lock); });
}

/// The latest first.
Json trash(const Catalog& catalog, const Query& query) {
  return catalog.context.store.read([&](const Snapshot& snapshot) {
    const auto rest = store::latest_trash_entries(snapshot, now_millis(),
                                                  number_in(query, "offset"), kPageSize + 1);
    return page_of(query, rest, [&](const store::TrashEntry& entry) {
      catalog::Trash::Item item{entry, store::trash_directories(snapshot, entry.id)};
      for (store::TrashDirectory& directory : item.directories) {
        directory.origin = masked_text(directory.origin);
        directory.location = masked_text(directory.location);
      }
      return describe(item);
    });
  });
}

Json describe_event(const Snapshot& snapshot, const store::EventHeading& event) {
  const store::EventDetails details = store::read_event_details(snapshot, event);
  // An alter lists each partition twice.
  const size_t count = details.partitions.size() / (event.type == "ALTER_PARTITION" ? 2 : 1);
  return {
      {"id", event.id},
      {"time", format_time(event.time)},
      {"type", event.type},
      {"catalog", event.catalog},
      {"database", event.database},
      {"table", event.table},
      {"subject", details.partitions.empty() ? details.subject : details.partitions.back().name},
      {"partitions", count}};
}

/// The latest first. Ids have no gaps, so a page is a range of them, which ends at `from`.
Json events(const Catalog& catalog, const Query& query) {
  const std::int64_t from = number_in(query, "from");
  return catalog.context.store.read([&](const Snapshot& snapshot) -> Json {
    const std::int64_t latest = store::read_counters(snapshot).last_event_id;
    const std::int64_t last = from > 0 ? std::min(from, latest) : latest;
    std::vector<store::EventHeading> found;
    store::scan_events(snapshot, last - kPageSize - 1, /*wants_details=*/true,
                       [&](const store::EventHeading& event) {
                         if (event.id <= last) found.push_back(event);
                         return event.id < last;
                       });
    Json rows = Json::array();
    for (const auto& event : found | std::views::reverse | std::views::take(kPageSize))
      rows.push_back(describe_event(snapshot, event));
    return {{"rows", rows},
            {"previous", last < latest ? Json(last + kPageSize) : Json()},
            {"next", std::ssize(found) > kPageSize ? Json(last - kPageSize) : Json()},
            {"areKept", catalog.context.settings.keeps_events}};
  });
}

}  // namespace

Json browse(const Catalog& catalog, std::string_view subject, const Query& query) {
  static const std::map<std::string_view, Json (*)(const Catalog&, const Query&)> kSubjects = {
      {"database", database}, {"databases", databases},   {"events", events}, {"locks", locks},
      {"table", table},       {"partitions", partitions}, {"tables", tables}, {"trash", trash}};
  const auto found = kSubjects.find(subject);
  if (found == kSubjects.end()) fail(ErrorKind::kNoSuchObject, "there is no such view");
  return found->second(catalog, query);
}

}  // namespace skep::monitor
