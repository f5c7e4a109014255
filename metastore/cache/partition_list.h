#pragma once

#include <cstdint>

#include "cache/output.h"
#include "store/tables.h"

namespace skep::cache {

enum class Projection : std::uint8_t { kNames, kPartitions };

/// The answer to a read of partitions, from one moment, and independent of the store from then on.
class PartitionList {
 public:
  virtual ~PartitionList() = default;

  /// Its parameters may be out of date, but for `has_partition_grants`.
  [[nodiscard]] virtual const store::TableOutline& table() const = 0;
  [[nodiscard]] virtual size_t size() const = 0;

  /// Writes the encoded elements, without a list header. Call it once.
  virtual void write_to(Output& output) = 0;
};

}  // namespace skep::cache
