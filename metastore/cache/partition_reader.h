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
  /// Null if it is not known to be one, or has changed as a whole.
  [[nodiscard]] std::unique_ptr<PartitionList> read_large_table(const store::Scope& scope,
                                                                const Selector& selector,
                                                                Projection projection) const;
  [[nodiscard]] std::shared_ptr<const PartitionIndex> index_if_it_pays(
      const store::Snapshot& snapshot, const store::TableOutline& table, const Selection& selection,
      const Cache::IndexLookup& lookup) const;

  store::Store& store_;
  Cache& cache_;
};

}  // namespace skep::cache
