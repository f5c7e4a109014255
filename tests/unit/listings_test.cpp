// Names and values of partitions in a chosen order, against sorting them all in memory.

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <skep/partition_name.h>

#include <random>
#include <ranges>
#include <set>

#include "model/partition_order.h"
#include "support/api.h"
#include "support/requests.h"

namespace skep::test {
namespace {

using namespace std::string_literals;

struct Listed : Fixture {
  /// They end up in order of name.
  void add(std::vector<Strings> all) {
    partitions = std::move(all);
    std::ranges::sort(partitions, {}, [&](const Strings& values) { return name_of(values); });
    std::vector<hms::Partition> batch;
    batch.reserve(partitions.size());
    for (const Strings& values : partitions)
      batch.push_back(sample_partition(table, values, table.sd.location));
    api.add_partitions(batch);
  }

  /// More than a limited listing holds before it lets some go.
  void add_awkward() {
    std::vector<Strings> all;
    for (const char* text : {"a", "a b", "a-", "a/", "a:b", "ab", "b", "é"}) {
      for (const char* number : {"-10", "-9", "0", "9", "10", "x", "__HIVE_DEFAULT_PARTITION__"}) {
        for (int last = 0; last < 25; ++last) all.push_back({text, number, absl::StrCat(last)});
      }
    }
    add(std::move(all));
  }

  [[nodiscard]] std::string name_of(const Strings& values) const {
    return partition_name(table.partitionKeys, values);
  }

  std::vector<size_t> some_keys(size_t count) {
    std::vector<size_t> keys = {0, 1, 2};
    std::ranges::shuffle(keys, random);
    keys.resize(count);
    return keys;
  }

  std::int16_t some_limit() {
    constexpr std::array<std::int16_t, 5> kLimits = {-1, -1, 0, 3, 60};
    return kLimits.at(random() % kLimits.size());
  }

  std::vector<Strings> values(const hms::PartitionValuesRequest& request) {
    std::vector<Strings> rows;
    for (auto& found : api.get(&Api::get_partition_values, request).partitionValues)
      rows.push_back(std::move(found.row));
    return rows;
  }

  hms::Table table = api.create(
      sample_table("db", "t", {column("s", "string"), column("n", "int"), column("m", "int")}));
  std::vector<Strings> partitions;
  std::mt19937 random{1};
};

Strings pick(const Strings& values, const std::vector<size_t>& keys) {
  Strings picked;
  picked.reserve(keys.size());
  for (const size_t key : keys) picked.push_back(values[key]);
  return picked;
}

void keep_first(auto& items, std::int64_t limit) {
  if (limit >= 0 && std::ssize(items) > limit) items.resize(static_cast<size_t>(limit));
}

}  // namespace

TEST_CASE("sort keys compare as their parts do, in either direction") {
  const Strings texts = {"", "\0"s, "\0\0"s, "\0\1"s, "\1", "a", "a\0"s, "aa", "\xFF"};
  const std::vector<std::int64_t> numbers = {INT64_MIN, -16, -1, 0, 9, 10, INT64_MAX};
  for (const bool is_descending : {false, true}) {
    Strings keys;
    for (const std::string& text : texts) {
      for (const std::int64_t number : numbers) {
        SortKey key;
        key.add(text, is_descending);
        key.add(number, is_descending);
        keys.push_back(key.bytes());
      }
    }
    if (is_descending) std::ranges::reverse(keys);
    CHECK(std::ranges::adjacent_find(keys, std::greater_equal()) == keys.end());
  }
}

TEST_CASE_METHOD(Listed, "values of any keys come in any order, distinct or not, up to a limit") {
  add_awkward();
  for (int round = 0; round < 120; ++round) {
    const std::vector<size_t> keys = some_keys(1 + random() % 3);
    std::vector<size_t> order = some_keys(random() % 2 == 0 ? 0 : 1 + random() % 2);
    auto request = about<hms::PartitionValuesRequest>(table);
    for (const size_t key : keys) request.partitionKeys.push_back(table.partitionKeys[key]);
    for (const size_t key : order) request.partitionOrder.push_back(table.partitionKeys[key]);
    request.__isset.partitionOrder = true;
    request.ascending = random() % 2 == 0;
    request.applyDistinct = random() % 2 == 0;
    request.maxParts = some_limit();
    if (round % 3 == 0) request.__set_filter("m < 20");
    CAPTURE(keys, order, request.ascending, request.applyDistinct, request.maxParts,
            request.filter);

    std::vector<Strings> sorted = partitions;
    if (!request.filter.empty())
      std::erase_if(sorted, [](const Strings& one) { return std::stoi(one[2]) >= 20; });
    if (!order.empty()) order.insert(order.end(), keys.begin(), keys.end());
    std::ranges::stable_sort(sorted, {}, [&](const Strings& one) { return pick(one, order); });
    if (!request.ascending) std::ranges::reverse(sorted);
    std::vector<Strings> expected;
    std::set<Strings> seen;
    for (const Strings& one : sorted) {
      if (!request.applyDistinct || seen.insert(pick(one, keys)).second)
        expected.push_back(pick(one, keys));
    }
    keep_first(expected, request.maxParts);
    REQUIRE(values(request) == expected);
  }
}

TEST_CASE_METHOD(Listed, "names come in the order of their keys' types, up to a limit") {
  add_awkward();
  for (int round = 0; round < 30; ++round) {
    const std::vector<size_t> keys = some_keys(1 + random() % 3);
    std::vector<Strings> sorted = partitions;
    std::string order = ":";
    for (const size_t key : std::views::reverse(keys)) {
      const bool is_descending = random() % 2 == 0;
      order.insert(order.find(':') + 1, is_descending ? "-" : "+");
      order.insert(0, absl::StrCat(key, key == keys.back() ? "" : ","));
      const auto rank = [&](const Strings& one) {
        int number = 0;
        const bool is_number = key > 0 && absl::SimpleAtoi(one[key], &number);
        return std::tuple(one[key].starts_with("__"), is_number, is_number ? number : 0, one[key]);
      };
      std::ranges::stable_sort(sorted, [&](const Strings& left, const Strings& right) {
        return is_descending ? rank(right) < rank(left) : rank(left) < rank(right);
      });
    }
    auto request = about<hms::PartitionsByExprRequest>(table);
    request.expr = "\xFF";  // Hive's word for none.
    request.__set_order(order);
    request.limit = some_limit();
    CAPTURE(order, request.limit);
    keep_first(sorted, request.limit);
    Strings expected;
    for (const Strings& one : sorted) expected.push_back(name_of(one));
    REQUIRE(api.get(&Api::get_partition_names_req, request) == expected);
  }
}

TEST_CASE_METHOD(Listed, "more values than are cached are streamed, each time", "[sqlite]") {
  std::vector<Strings> all;
  all.reserve(50'010);
  for (int i = 0; i < 50'010; ++i) all.push_back({"a", absl::StrCat(i), "0"});
  add(std::move(all));
  auto request = about<hms::PartitionValuesRequest>(table);
  request.partitionKeys = table.partitionKeys;
  REQUIRE(values(request) == partitions);
  REQUIRE(values(request) == partitions);
  request.ascending = false;
  std::ranges::reverse(partitions);
  REQUIRE(values(request) == partitions);
}

}  // namespace skep::test
