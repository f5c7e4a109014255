#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/partition_encoder.h"
#include "cache/partition_list.h"
#include "model/key_values.h"

namespace skep::cache {

/// Up to `kBatchRows` consecutive partitions, encoded. `add` them in order, then `seal`.
class PartitionPage {
 public:
  void add(std::string_view name, const PartitionEncoder::Pieces& pieces);
  void seal(const std::vector<hms::FieldSchema>& keys);

  [[nodiscard]] size_t size() const { return rows_.size(); }
  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] const std::vector<KeyColumn>& columns() const { return columns_; }
  [[nodiscard]] std::string_view first_name() const { return name(rows_.front()); }
  [[nodiscard]] std::optional<size_t> find(std::string_view wanted) const;

  void write_to(Output& output, const RowSet& selected, Projection projection) const;

 private:
  struct Row {
    size_t head_start;
    std::uint32_t head_size;
    std::uint32_t name_start;
    std::uint16_t name_size;
    std::uint16_t tail;
  };

  [[nodiscard]] std::string_view name(const Row& row) const {
    return {names_.data() + row.name_start + kNameHeaderBytes, row.name_size};
  }

  std::vector<Row> rows_;
  std::string names_;  ///< As the elements of a reply, so that a whole page is one copy.
  std::string heads_;
  std::vector<SharedBytes> tails_;
  std::vector<KeyColumn> columns_;
  size_t bytes_ = sizeof(PartitionPage);
};

}  // namespace skep::cache
