#pragma once

#include <skep/hms/objects_types.h>

#include <compare>
#include <optional>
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
/// The size of its two documents.
size_t layout_bytes(const Snapshot& snapshot, const Layout& layout);

/// Stores the layouts of one table's partitions, unless it has them already.
class LayoutWriter {
 public:
  LayoutWriter(Transaction& transaction, std::int64_t table_id)
      : transaction_(transaction), table_id_(table_id) {}

  /// Nearly free when `descriptor` has the same layout as the one before.
  Layout store(const hms::StorageDescriptor& descriptor);
  std::int64_t store_columns(const std::vector<hms::FieldSchema>& columns);

 private:
  std::vector<std::int64_t> store_documents(const std::vector<std::string>& documents);

  Transaction& transaction_;
  std::int64_t table_id_;
  std::optional<hms::StorageDescriptor> last_;
  Layout last_layout_;
};

/// The tables that have more descriptors than one layout needs.
std::vector<std::int64_t> tables_with_many_descriptors(const Snapshot& snapshot);
/// Those that no partition of the table uses, live or dropped.
std::vector<std::int64_t> unused_descriptors(const Snapshot& snapshot, std::int64_t table_id);
/// They stay readable by id until no event can refer to them.
void retire_unused_descriptors(Transaction& transaction, std::int64_t table_id);

}  // namespace skep::store
