#include "catalog/announce.h"

namespace skep::catalog {

std::int64_t Announcer::about(event::Type type, const TableName& name,
                              const store::EventDetails& details) {
  if (!is_on_) return 0;
  return store::append_event(
      transaction_, {std::string(type), name.database.catalog, name.database.name, name.name},
      details);
}

std::int64_t Announcer::about_txns(event::Type type, std::vector<std::int64_t> ids) {
  return is_on_ ? store::append_event(transaction_, {std::string(type)},
                                      {.transaction_ids = std::move(ids)})
                : 0;
}

std::int64_t Announcer::about_database(event::Type type,
                                       const std::vector<hms::Database>& versions) {
  store::EventDetails details;
  for (const hms::Database& version : versions)
    details.databases.push_back({version.locationUri, version.parameters, version});
  return about(type, {versions.back().name, "", versions.back().catalogName}, details);
}

std::int64_t Announcer::about_table(event::Type type, const store::TableOutline& table,
                                    store::EventDetails details) {
  if (!is_on_) return 0;
  details.tables.push_back({table.id, store::table_revision(transaction_, table.id)});
  return about(type, table.name, details);
}

std::int64_t Announcer::table_altered(const TableName& old_name, const store::TableOutline& table,
                                      bool is_truncate) {
  if (!is_on_) return 0;
  const std::int64_t revision = store::table_revision(transaction_, table.id);
  return about(event::kAlterTable, table.name,
               {.tables = {{table.id, revision - 1, old_name.database.name, old_name.name},
                           {table.id, revision}},
                .replaces_files = is_truncate});
}

void Announcer::about_partitions(event::Type type, const store::TableOutline& table,
                                 std::vector<store::PartitionRecord> partitions) {
  constexpr std::ptrdiff_t kMostPerEvent = 1000;
  for (auto first = partitions.begin(); first != partitions.end();) {
    const auto end = first + std::min(kMostPerEvent, partitions.end() - first);
    about_table(type, table, {.partitions = {std::move_iterator(first), std::move_iterator(end)}});
    first = end;
  }
}

std::int64_t Announcer::partition_altered(const store::TableOutline& table,
                                          const store::PartitionRecord& before,
                                          const store::PartitionRecord& after, bool is_truncate) {
  return about_table(event::kAlterPartition, table,
                     {.partitions = {before, after}, .replaces_files = is_truncate});
}

}  // namespace skep::catalog
