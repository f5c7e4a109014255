#include "catalog/announce.h"

#include <set>

namespace skep::catalog {
namespace {

std::vector<std::int64_t> write_ids_of(Announcer::Truncated truncated) {
  return truncated > 0 ? std::vector{*truncated} : std::vector<std::int64_t>();
}

/// Estimates what partitions take in a message, where each has its own copy of the columns.
class Scale {
 public:
  Scale(const Snapshot& snapshot, std::span<const store::PartitionRecord> partitions) {
    std::set<std::int64_t> ids;
    for (const store::PartitionRecord& partition : partitions) {
      if (partition.layout)
        ids.insert({partition.layout->column_list_id, partition.layout->format_id});
    }
    descriptors_ = store::descriptor_bytes(snapshot, std::vector(ids.begin(), ids.end()));
  }

  size_t bytes(const store::PartitionRecord& partition) {
    const store::Layout layout = partition.layout.value_or(store::Layout());
    return partition.name.size() + bytes_of(partition.parameters) +
           descriptors_[layout.column_list_id] + descriptors_[layout.format_id];
  }

 private:
  std::map<std::int64_t, size_t> descriptors_;
};

}  // namespace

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
  details.tables.push_back({table.id, table.revision});
  return about(type, table.name, details);
}

std::int64_t Announcer::table_altered(const TableName& old_name, const store::TableOutline& table,
                                      Truncated truncated) {
  if (!is_on_) return 0;
  const std::int64_t revision = table.revision;
  return about(event::kAlterTable, table.name,
               {.tables = {{table.id, revision - 1, old_name.database.name, old_name.name},
                           {table.id, revision}},
                .write_ids = write_ids_of(truncated),
                .replaces_files = truncated.has_value()});
}

void Announcer::about_partitions(event::Type type, const store::TableOutline& table,
                                 std::vector<store::PartitionRecord> partitions) {
  constexpr std::ptrdiff_t kMostPerEvent = 1000;
  constexpr size_t kMostBytesPerEvent = size_t{4} * 1024 * 1024;
  if (!is_on_ || partitions.empty()) return;
  // The last one goes into an event whatever its size.
  Scale scale(transaction_, std::span(partitions).first(partitions.size() - 1));
  for (auto first = partitions.begin(); first != partitions.end();) {
    auto end = first + 1;
    for (size_t bytes = 0; end != partitions.end() && end - first < kMostPerEvent; ++end) {
      bytes += scale.bytes(*(end - 1));
      if (bytes >= kMostBytesPerEvent) break;
    }
    about_table(type, table, {.partitions = {std::move_iterator(first), std::move_iterator(end)}});
    first = end;
  }
}

std::int64_t Announcer::partition_altered(const store::TableOutline& table,
                                          const store::PartitionRecord& before,
                                          const store::PartitionRecord& after,
                                          Truncated truncated) {
  return about_table(event::kAlterPartition, table,
                     {.partitions = {before, after},
                      .write_ids = write_ids_of(truncated),
                      .replaces_files = truncated.has_value()});
}

}  // namespace skep::catalog
