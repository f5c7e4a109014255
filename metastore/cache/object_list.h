#pragma once

#include "cache/partition_list.h"
#include "model/encoding.h"

namespace skep::cache {

/// Partitions that had to be built in memory, because each carries more than the store's row.
class ObjectList final : public PartitionList {
 public:
  ObjectList(store::TableOutline table, std::vector<hms::Partition> partitions)
      : table_(std::move(table)), partitions_(std::move(partitions)) {}

  [[nodiscard]] const store::TableOutline& table() const override { return table_; }
  [[nodiscard]] size_t size() const override { return partitions_.size(); }

  void write_to(Output& output) override {
    Encoder encoder;
    for (const hms::Partition& partition : partitions_) put(output, encoder.encode(partition));
  }

 private:
  store::TableOutline table_;
  std::vector<hms::Partition> partitions_;
};

}  // namespace skep::cache
