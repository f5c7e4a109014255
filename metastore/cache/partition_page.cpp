#include "cache/partition_page.h"

#include <algorithm>

namespace skep::cache {

void PartitionPage::add(std::string_view name, const PartitionEncoder::Pieces& pieces) {
  const auto tail = static_cast<size_t>(std::ranges::find(tails_, pieces.tail) - tails_.begin());
  if (tail == tails_.size()) {
    tails_.push_back(pieces.tail);
    bytes_ += pieces.tail->size();
  }
  rows_.push_back({heads_.size(), static_cast<std::uint32_t>(pieces.head.size()),
                   static_cast<std::uint32_t>(names_.size()),
                   static_cast<std::uint16_t>(name.size()), static_cast<std::uint16_t>(tail)});
  heads_ += pieces.head;
  append_encoded_name(names_, name);
  bytes_ += sizeof(Row) + pieces.head.size() + kNameHeaderBytes + name.size();
}

void PartitionPage::seal(const std::vector<hms::FieldSchema>& keys) {
  rows_.shrink_to_fit();
  names_.shrink_to_fit();
  heads_.shrink_to_fit();
  std::vector<std::string_view> names;
  names.reserve(rows_.size());
  for (const Row& row : rows_) names.push_back(name(row));
  columns_ = key_columns(keys, names);
  for (KeyColumn& column : columns_) {
    column.shrink_to_fit();
    for (const KeyValue& value : column) bytes_ += sizeof(KeyValue) + value.text.size();
  }
}

std::optional<size_t> PartitionPage::find(std::string_view wanted) const {
  const auto found =
      std::ranges::lower_bound(rows_, wanted, {}, [&](const Row& row) { return name(row); });
  if (found == rows_.end() || name(*found) != wanted) return std::nullopt;
  return found - rows_.begin();
}

void PartitionPage::write_to(Output& output, const RowSet& selected, Projection projection) const {
  if (projection == Projection::kNames && selected.count() == size()) {
    put(output, names_);
    return;
  }
  for (size_t at = 0; at < size(); ++at) {
    if (!selected[at]) continue;
    const Row& row = rows_[at];
    if (projection == Projection::kNames) {
      put(output, {names_.data() + row.name_start, kNameHeaderBytes + row.name_size});
    } else {
      put(output, {heads_.data() + row.head_start, row.head_size});
      put(output, *tails_[row.tail]);
    }
  }
}

}  // namespace skep::cache
