#pragma once

#include <skep/hms/objects_types.h>

#include <compare>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "store/transaction.h"

// The column lists and storage formats that the partitions of a table share.
namespace skep::store {

/// A storage descriptor without its location, as two shared parts.
struct Layout {
  auto operator<=>(const Layout&) const = default;

  std::int64_t column_list_id = 0;  ///< 0 if the columns are null.
  std::int64_t format_id = 0;
};

hms::StorageDescriptor read_layout(const Snapshot& snapshot, const Layout& layout);
std::vector<hms::FieldSchema> read_column_list(const Snapshot& snapshot, std::int64_t id);
/// The sizes of the documents of column lists and formats, by id.
std::map<std::int64_t, size_t> descriptor_bytes(const Snapshot& snapshot,
                                                std::span<const std::int64_t> ids);

/// Stores the layouts of one table's partitions, unless it has them already.
class LayoutWriter {
 public:
  LayoutWriter(Transaction& transaction, std::int64_t table_id)
      : transaction_(transaction), table_id_(table_id) {}

  /// Nearly free when `descriptor` has the same layout as the one before.
  Layout store(const hms::StorageDescriptor& descriptor);
  /// Stores those of a batch with few queries, after which `store` needs none for them.
  void store_ahead(std::span<const hms::StorageDescriptor* const> descriptors);
  std::int64_t store_columns(const std::vector<hms::FieldSchema>& columns);

 private:
  /// Makes it the last one, and returns whether its layout differs from the one before.
  bool changes_layout(const hms::StorageDescriptor& descriptor);
  void store_documents(std::vector<std::string> documents);

  Transaction& transaction_;
  std::int64_t table_id_;
  std::optional<hms::StorageDescriptor> last_;
  Layout last_layout_;
  std::unordered_map<std::string, std::int64_t> ids_;  ///< By document
};

/// The tables that have more descriptors than one layout needs.
std::vector<std::int64_t> tables_with_many_descriptors(const Snapshot& snapshot);
/// Those that no partition of the table uses, live or dropped.
std::vector<std::int64_t> unused_descriptors(const Snapshot& snapshot, std::int64_t table_id);
/// They stay readable by id until no event can refer to them.
void retire_unused_descriptors(Transaction& transaction, std::int64_t table_id);

}  // namespace skep::store
