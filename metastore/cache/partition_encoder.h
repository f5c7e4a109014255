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

/// Encodes the partitions of one table, each as a head of its own and a tail that it shares with
/// all that have its columns and format. A head followed by its tail is one Thrift `Partition`.
class PartitionEncoder {
 public:
  PartitionEncoder(const store::Snapshot& snapshot, const store::TableOutline& table,
                   PartitionShape shape = {})
      : snapshot_(snapshot), table_(table), shape_(std::move(shape)) {}

  struct Pieces {
    std::string_view head;  ///< Valid until the next call.
    const SharedBytes& tail;
  };

  /// Takes the record's values and parameters.
  Pieces encode(store::PartitionRecord& record);

 private:
  const SharedBytes& tail_for(const std::optional<store::Layout>& layout);

  const store::Snapshot& snapshot_;
  const store::TableOutline& table_;
  PartitionShape shape_;
  Encoder encoder_;
  std::string head_;
  std::map<std::optional<store::Layout>, SharedBytes> tails_;
};

/// Appends a name as an element of a Thrift list of strings.
void append_encoded_name(std::string& bytes, std::string_view name);
inline constexpr size_t kNameHeaderBytes = 4;

}  // namespace skep::cache
