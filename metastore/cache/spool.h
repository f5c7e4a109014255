#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/temporary_file.h"
#include "cache/partition_encoder.h"
#include "cache/partition_list.h"

namespace skep::cache {

/// A list read straight from the store, in bounded memory: what does not fit goes to a temporary
/// file. It is filled before any of it is sent, so that a slow client pins no snapshot.
class Spool final : public PartitionList {
 public:
  explicit Spool(bool has_grants = false) : has_grants_(has_grants) {}

  /// A spool holds elements of one kind.
  void add(std::string_view name);
  void add_encoded(std::string_view element);
  void add(const PartitionEncoder::Pieces& pieces);

  [[nodiscard]] bool has_grants() const override { return has_grants_; }
  [[nodiscard]] size_t size() const override { return size_; }
  void write_to(Output& output) override;

 private:
  void count_element();
  void replay(std::string_view chunk, Output& output) const;

  bool has_grants_;
  size_t size_ = 0;
  std::string chunk_;
  TemporaryFile file_;
  std::vector<size_t> spilled_sizes_;

  bool holds_partitions_ = false;
  std::vector<SharedBytes> tails_;
  std::map<const std::string*, std::uint32_t> tail_numbers_;
  size_t tail_bytes_ = 0;
};

}  // namespace skep::cache
