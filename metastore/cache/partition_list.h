#pragma once

#include <cstdint>

#include "cache/output.h"

namespace skep::cache {

enum class Projection : std::uint8_t { kNames, kPartitions };

/// The answer to a read of partitions, from one moment, and independent of the store from then on.
class PartitionList {
 public:
  virtual ~PartitionList() = default;

  /// Whether their table keeps grants for each partition.
  [[nodiscard]] virtual bool has_grants() const = 0;
  [[nodiscard]] virtual size_t size() const = 0;

  /// Writes the encoded elements, without a list header. Call it once.
  virtual void write_to(Output& output) = 0;
};

}  // namespace skep::cache
