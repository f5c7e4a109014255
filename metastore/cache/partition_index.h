#pragma once

#include <memory>
#include <vector>

#include "cache/partition_list.h"
#include "model/selector.h"
#include "store/tables.h"

namespace skep::cache {

class PartitionPage;

/// All the partitions of a table at one moment: encoded, and arranged for filters. Immutable.
///
/// It is a run of pages in order of name. After a change, the next index shares every page that
/// the change did not touch.
class PartitionIndex {
 public:
  /// Reuses what it can of `stale`, which may be null. Null if it would take more than
  /// `most_bytes`.
  static std::shared_ptr<const PartitionIndex> build(const store::Snapshot& snapshot,
                                                     const store::TableOutline& table,
                                                     const PartitionIndex* stale,
                                                     size_t most_bytes);

  /// Throws if `selection.missing` applies.
  static std::unique_ptr<PartitionList> select(std::shared_ptr<const PartitionIndex> index,
                                               const Selection& selection, Projection projection);

  explicit PartitionIndex(store::TableOutline table) : table_(std::move(table)) {}

  [[nodiscard]] const store::TableOutline& table() const { return table_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  class Builder;

  /// The page where `name` is or would be; 0 if there are none.
  [[nodiscard]] size_t page_of(std::string_view name) const;
  [[nodiscard]] std::vector<bool> pages_touched_by(
      const std::vector<store::NameRange>& ranges) const;

  store::TableOutline table_;
  std::int64_t change_id_ = 0;
  std::vector<std::shared_ptr<const PartitionPage>> pages_;
  size_t bytes_ = 0;
};

}  // namespace skep::cache
