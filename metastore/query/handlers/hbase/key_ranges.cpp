#include "query/handlers/hbase/key_ranges.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "query/handlers/hbase/encoder.h"

namespace skep::query::hbase {
namespace {

using Test = Predicate::Test;

/// HBase refuses to look for a key of about 32 KB.
constexpr size_t kLongestBound = 16384;

KeyRanges everything() { return {KeyRange{}}; }

bool ends_before(const KeyRange& left, const KeyRange& right) {
  return !left.end.empty() && (right.end.empty() || left.end < right.end);
}

bool reaches(const KeyRange& range, const std::string& key) {
  return range.end.empty() || key < range.end;
}

KeyRange starting_with(const std::string& prefix) {
  std::string end = prefix.substr(0, prefix.find_last_not_of('\xFF') + 1);
  if (!end.empty()) end.back() = static_cast<char>(end.back() + 1);
  return {prefix, end};
}

KeyRanges merged(KeyRanges ranges) {
  std::ranges::sort(ranges, {}, &KeyRange::first);
  KeyRanges apart;
  for (KeyRange& range : ranges) {
    if (apart.empty() || (!reaches(apart.back(), range.first) && apart.back().end != range.first)) {
      apart.push_back(std::move(range));
    } else if (ends_before(apart.back(), range)) {
      apart.back().end = std::move(range.end);
    }
  }
  return apart;
}

KeyRanges intersection(const KeyRanges& some, const KeyRanges& others) {
  KeyRanges shared;
  auto left = some.begin();
  auto right = others.begin();
  while (left != some.end() && right != others.end()) {
    auto& earlier = ends_before(*left, *right) ? left : right;
    KeyRange both{std::max(left->first, right->first), earlier->end};
    if (reaches(both, both.first)) shared.push_back(std::move(both));
    ++earlier;
  }
  return shared;
}

/// For keys that are the value's own bytes.
KeyRanges bytes_meeting(Test test, const std::string& value) {
  if (value.size() > kLongestBound) return everything();
  const std::string next = value + '\0';
  if (test == Test::kAtLeast) return {{value, ""}};
  if (test == Test::kGreater) return {{next, ""}};
  if (value.empty()) return {};  // No key is empty.
  if (test == Test::kOneOf) return {{value, next}};
  return {{"", test == Test::kLess ? value : next}};
}

/// Negative numbers come after all others, and a key may have more bytes after its number.
KeyRanges binary_integers_meeting(Test test, std::int64_t value, Kind kind) {
  const auto greatest = static_cast<std::int64_t>(~0ULL >> (65 - (8 * binary_width(kind))));
  std::int64_t low = test == Test::kLess || test == Test::kAtMost ? -greatest - 1 : value;
  std::int64_t high = test == Test::kGreater || test == Test::kAtLeast ? greatest : value;
  if (test == Test::kLess || test == Test::kGreater) {
    if (low == high) return {};
    (test == Test::kLess ? high : low) += test == Test::kLess ? -1 : 1;
  }
  const auto between = [&](std::int64_t least, std::int64_t most) {
    return KeyRange{binary_bytes({least}, kind), starting_with(binary_bytes({most}, kind)).end};
  };
  if (low >= 0 || high < 0) return {between(low, high)};
  return {between(0, high), between(low, -1)};
}

/// Text is not in the order of numbers, and 7 may also be spelled 007, +7 or 7.5.
KeyRanges spellings_of(std::int64_t value) {
  const std::string digits = absl::StrCat(value);
  KeyRanges ranges = {{digits, digits + '\0'}, starting_with(digits + '.')};
  if (value >= 0) ranges.insert(ranges.end(), {starting_with("0"), starting_with("+")});
  if (value <= 0) ranges.push_back(starting_with("-0"));
  if (value == 0) ranges.insert(ranges.end(), {starting_with("."), starting_with("-.")});
  return ranges;
}

KeyRanges keys_meeting(Test test, const Value& value, const Mapping& mapping) {
  const Encoding& key = mapping.places[mapping.key].value;
  const Kind kind = key.type.kind;
  const bool is_escaped = mapping.properties.contains("escape.delim");
  if ((kind == Kind::kString && !is_escaped) || (kind == Kind::kBinary && key.is_binary))
    return bytes_meeting(test, value.text());
  if (!key.type.is_integer()) return everything();
  if (key.is_binary) return binary_integers_meeting(test, value.integer(), kind);
  return test == Test::kOneOf ? spellings_of(value.integer()) : everything();
}

}  // namespace

KeyRanges key_ranges(const Mapping& mapping, const std::vector<Predicate>& predicates) {
  KeyRanges ranges = everything();
  for (const Predicate& predicate : predicates) {
    if (predicate.column != mapping.key) continue;
    KeyRanges any;
    for (const Value& value : predicate.values)
      std::ranges::move(keys_meeting(predicate.test, value, mapping), std::back_inserter(any));
    ranges = intersection(ranges, merged(std::move(any)));
  }
  return ranges;
}

std::vector<KeyRanges> split_by_region(const KeyRanges& ranges, std::vector<std::string> cuts) {
  std::erase(cuts, "");
  std::ranges::sort(cuts);
  cuts.emplace_back();
  std::vector<KeyRanges> splits;
  KeyRange region;
  for (std::string& cut : cuts) {
    region = {std::move(region.end), std::move(cut)};
    KeyRanges split = intersection(ranges, {region});
    if (!split.empty()) splits.push_back(std::move(split));
  }
  return splits;
}

}  // namespace skep::query::hbase
