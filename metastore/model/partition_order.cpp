#include "model/partition_order.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <skep/partition_name.h>

#include "base/error.h"
#include "base/text.h"

namespace skep {

using namespace std::string_view_literals;

void SortKey::add(std::string_view text, bool is_descending) {
  // No text's bytes start another's, so the next part cannot decide between them.
  append(absl::StrReplaceAll(text, {{"\0"sv, "\0\1"sv}}), is_descending);
  append("\0\0"sv, is_descending);
}

void SortKey::add(std::int64_t number, bool is_descending) {
  const std::uint64_t from_least = static_cast<std::uint64_t>(number) ^ (std::uint64_t{1} << 63U);
  append(absl::StrCat(absl::Hex(from_least, absl::kZeroPad16)), is_descending);
}

void SortKey::append(std::string_view bytes, bool is_descending) {
  for (const char byte : bytes)
    bytes_ += is_descending ? static_cast<char>(~static_cast<unsigned char>(byte)) : byte;
}

PartitionOrder::PartitionOrder(const std::vector<hms::FieldSchema>& keys, std::string_view order) {
  const std::pair<std::string_view, std::string_view> halves = absl::StrSplit(order, ':');
  const std::vector<std::string_view> positions =
      absl::StrSplit(halves.first, ',', absl::SkipEmpty());
  const std::string_view directions = halves.second;
  for (size_t i = 0; i < positions.size(); ++i) {
    const auto position = static_cast<size_t>(parse_integer(positions[i]).value_or(-1));
    if (position >= keys.size() || directions.size() != positions.size() ||
        positions.size() > keys.size()) {
      fail(ErrorKind::kFailed,
           "The order must be positions of keys and their directions, such as 1,0:-+");
    }
    terms_.push_back({position, key_type(keys[position].type), directions[i] == '-'});
  }
}

SortKey PartitionOrder::key_of(std::string_view name) const {
  const auto parts = parse_partition_name(name);
  SortKey key;
  for (const auto& [position, type, is_descending] : terms_) {
    const std::string& value = parts.at(position).second;
    const std::optional<std::int64_t> number = ordinal(type, value);
    const std::string_view kind = number ? "1" : "0";
    key.add(value == kDefaultPartition ? "2" : kind, is_descending);
    if (number) key.add(*number, is_descending);
    key.add(value, is_descending);
  }
  key.add(name, /*is_descending=*/false);
  return key;
}

}  // namespace skep
