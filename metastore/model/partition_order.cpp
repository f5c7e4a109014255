#include "model/partition_order.h"

#include <absl/strings/str_split.h>
#include <skep/partition_name.h>

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "model/key_values.h"

namespace skep {
namespace {

/// A stable sort by one key. Sorting by each, the least important first, sorts by all.
void sort_by(size_t position, KeyType type, bool is_descending, std::vector<std::string>& names) {
  using Rank = std::tuple<bool, std::optional<std::int64_t>, std::string>;
  std::vector<std::pair<Rank, std::string>> ranked;
  ranked.reserve(names.size());
  for (std::string& name : names) {
    const std::string value = parse_partition_name(name).at(position).second;
    ranked.emplace_back(Rank(value == kDefaultPartition, ordinal(type, value), value),
                        std::move(name));
  }
  std::ranges::stable_sort(ranked, [&](const auto& left, const auto& right) {
    return is_descending ? right.first < left.first : left.first < right.first;
  });
  for (size_t i = 0; i < names.size(); ++i) names[i] = std::move(ranked[i].second);
}

}  // namespace

void order_partition_names(const std::vector<hms::FieldSchema>& keys, std::string_view order,
                           std::vector<std::string>& names) {
  const std::pair<std::string_view, std::string_view> halves = absl::StrSplit(order, ':');
  const std::vector<std::string_view> positions =
      absl::StrSplit(halves.first, ',', absl::SkipEmpty());
  const std::string_view directions = halves.second;
  for (size_t i = positions.size(); i-- > 0;) {
    const auto position = static_cast<size_t>(parse_integer(positions[i]).value_or(-1));
    if (position >= keys.size() || directions.size() != positions.size() ||
        positions.size() > keys.size()) {
      fail(ErrorKind::kFailed,
           "The order must be positions of keys and their directions, such as 1,0:-+");
    }
    sort_by(position, key_type(keys[position].type), directions[i] == '-', names);
  }
}

}  // namespace skep
