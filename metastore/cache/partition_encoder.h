#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "model/encoding.h"
#include "model/partition_shape.h"
#include "store/partitions.h"

namespace skep::cache {

using SharedBytes = std::shared_ptr<const std::string>;

using Tails = std::map<std::optional<store::Layout>, SharedBytes>;

/// Encodes the partitions of one table, each as a head of its own and a tail that it shares with
/// all that have its columns and format. A head followed by its tail is one Thrift `Partition`:
/// the one that `store::assemble_partitions` would build.
class PartitionEncoder {
 public:
  /// `tails` are those of an earlier encoder, for the same table and shape.
  PartitionEncoder(const store::Snapshot& snapshot, const store::TableOutline& table,
                   PartitionShape shape = {}, Tails tails = {});

  struct Pieces {
    std::string_view head;  ///< Valid until the next call.
    const SharedBytes& tail;
  };

  Pieces encode(const store::PartitionRow& row);

  /// Some of those that it has made.
  [[nodiscard]] const Tails& tails() const { return tails_; }

 private:
  void write_parameters(std::span<const std::string_view> keys_and_values);
  const SharedBytes& tail_for(const std::optional<store::Layout>& layout);

  const store::Snapshot& snapshot_;
  const store::TableOutline& table_;
  PartitionShape shape_;
  bool hides_accuracy_;
  Encoder encoder_;
  Tails tails_;
};

/// Appends a name as an element of a Thrift list of strings.
void append_encoded_name(std::string& bytes, std::string_view name);
inline constexpr size_t kNameHeaderBytes = 4;

}  // namespace skep::cache
