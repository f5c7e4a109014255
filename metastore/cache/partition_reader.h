#pragma once

#include <memory>

#include "cache/cache.h"
#include "cache/partition_list.h"
#include "model/partition_shape.h"
#include "model/selector.h"

namespace skep::cache {

/// Reads partitions as encoded bytes: from the table's index where there is one or one would pay,
/// else from the store. The bytes are the same either way. Thread-safe.
class PartitionReader {
 public:
  PartitionReader(store::Store& store, Cache& cache) : store_(store), cache_(cache) {}

  [[nodiscard]] std::unique_ptr<PartitionList> read(const TableName& name, const Selector& selector,
                                                    Projection projection,
                                                    const PartitionShape& shape = {}) const;

 private:
  /// Reads only rows from the store. Null if the cache lacks the rest, or an index may pay by now.
  [[nodiscard]] std::unique_ptr<PartitionList> read_unindexed(const store::Scope& scope,
                                                              const Selector& selector,
                                                              Projection projection) const;
  [[nodiscard]] size_t most_indexed_rows() const;
  /// How many partitions an index could have and pay. None if the table is known to have more.
  [[nodiscard]] size_t affordable_rows(const IndexDemand& demand, const Selection& selection) const;
  [[nodiscard]] std::shared_ptr<const PartitionIndex> index_if_it_pays(
      const store::Snapshot& snapshot, const store::TableOutline& table, const Selection& selection,
      const Cache::IndexLookup& lookup) const;

  store::Store& store_;
  Cache& cache_;
};

}  // namespace skep::cache
