#pragma once

#include <skep/hms/objects_types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/descriptors.h"
#include "store/tables.h"

namespace skep::store {

/// A partition's row. What it shares with its table and its siblings is not in it.
struct PartitionRecord {
  /// Empty if it has none, as a view's partitions.
  [[nodiscard]] std::string location(const TableOutline& table) const;
  void set_location(const TableOutline& table, std::string_view location);

  std::string name;
  std::int64_t id = 0;
  std::int32_t create_time = 0;
  std::int32_t last_access_time = 0;
  std::optional<std::int64_t> write_id;
  std::optional<Layout> layout;
  std::optional<std::string> path;  ///< As the schema describes it. Use `location`.
  std::vector<std::string> values;
  Parameters parameters;
};

/// The same as it is stored, for reads that only pass it on. Its texts last as long as the visit.
struct PartitionRow {
  [[nodiscard]] std::string location(const TableOutline& table) const;
  [[nodiscard]] PartitionRecord record() const;

  std::string_view name;
  std::int64_t id = 0;
  std::int32_t create_time = 0;
  std::int32_t last_access_time = 0;
  std::optional<std::int64_t> write_id;
  std::optional<Layout> layout;
  std::optional<std::string_view> path;
  std::string_view values;  ///< This and the next are documents.
  std::string_view parameters;
};

/// Everything but the storage descriptor. It takes the record's values and parameters.
hms::Partition partition_without_storage(const TableOutline& table, PartitionRecord& record);

/// Whole partitions, each with its own copy of the columns.
std::vector<hms::Partition> assemble_partitions(const Snapshot& snapshot, const TableOutline& table,
                                                std::vector<PartitionRecord> records);

// `holder_id` is a table's id, or for a dropped partition its trash entry's.
std::optional<PartitionRecord> find_partition(const Snapshot& snapshot, std::int64_t holder_id,
                                              std::string_view name);
std::optional<std::int64_t> find_partition_id(const Snapshot& snapshot, std::int64_t holder_id,
                                              std::string_view name);

/// Each returns whether to go on. A visitor may take a record's contents.
using PartitionVisitor = std::function<bool(PartitionRecord&)>;
using PartitionRowVisitor = std::function<bool(const PartitionRow&)>;
using NameVisitor = std::function<bool(std::string_view)>;

/// Visit partitions in order of name, from `first` on.
void scan_partitions(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                     const PartitionVisitor& visit);
void scan_partition_rows(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                         const PartitionRowVisitor& visit);
void scan_partition_names(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                          const NameVisitor& visit);
/// For a visitor that will want them all, up to but not including `end`.
void scan_partition_rows(const Snapshot& snapshot, std::int64_t table_id, std::string_view first,
                         std::string_view end, const PartitionRowVisitor& visit);

/// Has a row if there is a partition from `first` up to `end`. Both must outlive the rows.
[[nodiscard]] sql::Rows ask_for_any_partition(const Snapshot& snapshot, std::int64_t table_id,
                                              std::string_view first, std::string_view end);

/// Up to `most` of the names from `first` on that come before `end`, the last one first.
std::vector<std::string> partition_names_before(const Snapshot& snapshot, std::int64_t table_id,
                                                std::string_view first, std::string_view end,
                                                std::int64_t most);

/// Visit those of the names that exist. If the names are sorted, so are the visits.
void find_partition_rows(const Snapshot& snapshot, std::int64_t table_id,
                         std::span<const std::string> names,
                         const std::function<void(const PartitionRow&)>& visit);
std::map<std::string, PartitionRecord> find_partitions(const Snapshot& snapshot,
                                                       std::int64_t table_id,
                                                       std::span<const std::string> names);
void find_partition_ids(const Snapshot& snapshot, std::int64_t table_id,
                        std::span<const std::string> names,
                        const std::function<void(std::string_view, std::int64_t)>& visit);

/// The partitions that are not at the default place under the table's base.
std::vector<PartitionRecord> partitions_with_own_path(const Snapshot& snapshot,
                                                      std::int64_t table_id);

/// The locations of those that are not under the base at all, each once.
std::vector<std::string> locations_outside_base(const Snapshot& snapshot, std::int64_t table_id);

bool has_partitions_under_base(const Snapshot& snapshot, std::int64_t table_id);

/// Stops counting at `most`.
std::int64_t count_partitions(const Snapshot& snapshot, std::int64_t table_id, std::int64_t most);

/// Changes to the partitions of one table. Call `finish` at the end, which logs them.
class PartitionWriter {
 public:
  PartitionWriter(Transaction& transaction, const TableOutline& table)
      : transaction_(transaction), table_(table) {}

  void insert(const PartitionRecord& partition);
  /// It is held back until `finish`, so that many travel together.
  void update(PartitionRecord partition);
  /// Takes out the row and its claims. Statistics and grants stay, for wherever the id goes next.
  void remove(const PartitionRecord& partition) { remove({&partition, 1}); }
  void remove(std::span<const PartitionRecord> partitions);
  void finish();

 private:
  void write_updates();

  Transaction& transaction_;
  const TableOutline& table_;
  std::map<std::string, PartitionRecord> updates_;
  std::vector<std::string> touched_;
  bool has_removed_ = false;
};

/// Keeps a dropped partition under its trash entry.
void keep_dropped_partition(Transaction& transaction, std::int64_t trash_id,
                            const PartitionRecord& partition);
void release_dropped_partition(Transaction& transaction, std::int64_t trash_id);

/// The column lists that the table's partitions have.
std::vector<std::int64_t> partition_column_lists(const Snapshot& snapshot, std::int64_t table_id);
void set_partition_column_lists(Transaction& transaction, const TableOutline& table,
                                std::int64_t column_list_id);

/// Deletes up to `most` dropped partitions for good, and returns how many. `table_id` is the table
/// that they were dropped with or from.
std::int64_t erase_partitions(Transaction& transaction, std::int64_t holder_id,
                              std::int64_t table_id, std::int64_t most);

}  // namespace skep::store
