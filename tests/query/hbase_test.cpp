#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "query/handlers/hbase/decoder.h"
#include "query/handlers/hbase/encoder.h"
#include "query/handlers/hbase/key_ranges.h"
#include "query/value/numbers.h"
#include "query/value/order.h"
#include "query/value/print.h"

namespace skep::query::hbase {
namespace {

using absl::StrCat;
using Catch::Matchers::ContainsSubstring;
using Texts = std::vector<std::string>;
using Test = Predicate::Test;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

Mapping mapping_of(const std::string& entries, const Texts& types, Parameters properties = {}) {
  std::vector<Field> columns;
  for (const std::string& type : types)
    columns.push_back({StrCat("c", columns.size()), stored_type(type)});
  properties["hbase.columns.mapping"] = entries;
  return {columns, properties};
}

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }

  std::string text(std::string_view letters, size_t least, size_t most) {
    std::string text(least + below(most - least + 1), ' ');
    for (char& c : text) c = letters[below(letters.size())];
    return text;
  }

  /// Often at an end of its type's range, or near zero.
  std::int64_t integer(Kind kind) {
    const std::uint64_t near = below(2) == 0 ? 0 : 1ULL << ((8 * binary_width(kind)) - 1);
    const std::uint64_t bits = below(5) == 0 ? random_() : near + below(5) - 2;
    return wrap_integer(static_cast<std::int64_t>(bits), kind);
  }

  Value value(const Type& type) {
    if (type.is_integer()) return {integer(type.kind)};
    if (type.is_floating()) return {static_cast<double>(integer(Kind::kSmallint)) / 8};
    if (type.kind == Kind::kBoolean) return {below(2) == 0};
    if (type.kind == Kind::kDate) return {integer(Kind::kSmallint)};
    if (type.kind == Kind::kDecimal || type.kind == Kind::kTimestamp)
      return {Int128{integer(Kind::kInt)}};
    if (type.is_primitive()) return {text("\0\1\2\3\4\5\n\\an\xFF"s, 1, 5)};
    Value::List members;
    for (const Field& field : type.fields) members.push_back(value(field.type));
    if (type.kind == Kind::kArray) members.push_back(value(type.element()));
    return {members};
  }

 private:
  std::mt19937_64 random_;
};

TEST_CASE("An HBase mapping may span lines, and put its key anywhere or nowhere") {
  const Mapping spread = mapping_of("\n  a:x ,\r\n\t:timestamp, :key#b,\n b:y,\n",
                                    {"string", "bigint", "int", "string"});
  CHECK(spread.key == 2);
  CHECK(spread.time == 1);
  CHECK(spread.places[2].value.is_binary);
  CHECK(spread.cells_of({0, 1, 2, 3}) == Texts{"a:x", "b:y"});
  CHECK(spread.cells_of({1, 2}).empty());

  const Mapping implicit = mapping_of("a:x,a:p.*,b:y", {"int", "int", "map<int,int>", "int"});
  CHECK(implicit.key == 0);
  CHECK(implicit.cells_of({1, 3}) == Texts{"a:x", "b:y"});
  CHECK(implicit.cells_of({1, 2}) == Texts{"a"});

  const Parameters literal = {{"hbase.columns.mapping.regex.matching", "false"}};
  CHECK(mapping_of("a:p.*", {"int", "int"}, literal).cells_of({1}) == Texts{"a:p.*"});
}

TEST_CASE("An HBase column's storage comes before its table's") {
  const Mapping mapping = mapping_of(":key,a:s#str,a:d#-,a:t#binary,b:#s:-",
                                     {"int", "int", "int", "string", "map<int,int>"},
                                     {{"hbase.table.default.storage.type", "binary"}});
  std::vector<bool> is_binary;
  is_binary.reserve(mapping.places.size());
  for (const Place& place : mapping.places) is_binary.push_back(place.value.is_binary);
  CHECK(is_binary == std::vector{true, false, true, false, true});
  CHECK_FALSE(mapping.places[4].map_key.is_binary);
}

TEST_CASE("A bad HBase mapping is refused with its cause") {
  const auto [entries, type, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"", "int", "needs the property"},
      {":key", "int", "has 1 entries"},
      {":key,a:x,a:y", "int", "has 3 entries"},
      {":key,:key", "int", "more than once"},
      {":key,:timestamp", "bigint", "besides the key"},
      {":key,:timestamp", "int", "a timestamp or a bigint"},
      {"a", "int", "FAMILY:QUALIFIER"},
      {":x", "int", "FAMILY:QUALIFIER"},
      {"a:b:c", "int", "FAMILY:QUALIFIER"},
      {"a:\nx", "int", "a line may end only"},
      {"a:", "int", "needs a map"},
      {"a:x.*", "array<int>", "needs a map"},
      {"a:#b", "map<int,int>", "two storage types"},
      {"a:x#b:b", "int", "one storage type"},
      {"a:x#q", "int", "string or binary"},
      {"a:x#b", "date", "date cannot be stored in binary"},
      {"a:x", "uniontype<int,string>", "not supported"},
  }));
  CHECK_THROWS_WITH(mapping_of(entries, {"string", type}), ContainsSubstring(cause));
}

TEST_CASE("An HBase property that cannot be obeyed is named") {
  const auto [key, value] = GENERATE(table<std::string, std::string>({
      {"hbase.table.default.storage.type", "bytes"},
      {"hbase.put.timestamp", "noon"},
      {"hbase.composite.key.class", "my.Key"},
      {"a.x.serialization.type", "avro"},
  }));
  CHECK_THROWS_WITH(mapping_of("a:x", {"int", "int"}, {{key, value}}), ContainsSubstring(key));
}

TEST_CASE("An HBase table has Hive's default name") {
  CHECK(table_name({}, "default", "t") == "t");
  CHECK(table_name({}, "sales", "t") == "sales.t");
  CHECK(table_name({{"hbase.table.name", "space:My-T"}}, "sales", "t") == "space:My-T");
  const std::string bad = GENERATE("", "a b", "a:b:c", ":t", "../t");
  CHECK_THROWS_WITH(table_name({{"hbase.table.name", bad}}, "d", "t"),
                    ContainsSubstring("NAMESPACE:TABLE"));
}

TEST_CASE("HBase cells are read as Hive reads them") {
  using Case = std::tuple<std::string, std::string, std::string, std::string>;
  const auto [entry, type, bytes, expected] = GENERATE(values<Case>({
      {"a:x", "string", "a\1b\nc", "a\1b\nc"},
      {"a:x", "string", "\\N", "NULL"},
      {"a:x", "int", "007", "7"},
      {"a:x", "int", "1\1", "NULL"},
      {"a:x", "binary", "YWJj", "abc"},
      {"a:x#b", "binary", "YWJj", "YWJj"},
      {"a:x#b", "int", "\xFF\xFF\xFF\xFE", "-2"},
      {"a:x#b", "int", "\0\0\1"s, "NULL"},
      {"a:x#b", "smallint", "\1\2\3", "258"},
      {"a:x#b", "boolean", "\xFF", "true"},
      {"a:x#b", "float", "\x3F\xC0\0\0"s, "1.5"},
      {"a:x", "struct<a:int,b:int>", "1\0022\0023", R"({"a":1,"b":2})"},
      {"a:x", "struct<a:int,b:int>", "1", R"({"a":1,"b":null})"},
      {"a:x", "array<struct<a:int>>", "1\0039\0022", R"([{"a":1},{"a":2}])"},
      {"a:", "map<string,array<int>>", "1\0042\0023\0044", "[1,null,4]"},
  }));
  const Mapping mapping = mapping_of(entry, {"string", type});
  const Encoding& encoding = mapping.places[1].value;
  CHECK(printed(Decoder(encoding, {}).read(bytes), encoding.type) == expected);
}

TEST_CASE("A null member of an HBase cell is empty, and a separator in one is refused") {
  const Mapping mapping = mapping_of("a:x", {"string", "array<string>"});
  const auto bytes = [&](Value::List members) {
    return Encoder(mapping).bytes({std::move(members)}, mapping.places[1].value, "tags");
  };
  CHECK(bytes({{"a\n"s}, {}, {"b"s}}) == "a\n\2\2b");
  CHECK_THROWS_WITH(bytes({{"a\2b"s}}), ContainsSubstring("tags"));
}

TEST_CASE("What is written to an HBase cell is read back") {
  const auto [entry, type] = GENERATE(table<std::string, std::string>({
      {"a:x#b", "boolean"},
      {"a:x#b", "tinyint"},
      {"a:x#b", "int"},
      {"a:x#b", "bigint"},
      {"a:x#b", "float"},
      {"a:x#b", "double"},
      {"a:x#b", "binary"},
      {"a:x", "string"},
      {"a:x", "binary"},
      {"a:x", "struct<a:boolean,b:bigint,c:double,d:decimal(12,3),e:date,f:timestamp>"},
      {"a:x", "map<string,array<struct<a:string,b:binary>>>"},
      {"a:", "map<string,struct<a:array<string>,b:int>>"},
  }));
  CAPTURE(entry, type);
  const Mapping mapping = mapping_of(entry, {"string", type}, {{"escape.delim", "\\"}});
  const Encoding& encoding = mapping.places[1].value;
  const Encoder encoder(mapping);
  Decoder decoder(encoding, mapping.properties);
  Dice dice(1);
  for (size_t i = 0; i < kBatchRows + 10; ++i) {
    const Value value = dice.value(encoding.type);
    const std::string bytes = encoder.bytes(value, encoding, "c");
    if (decoder.read(bytes) != value) FAIL(absl::CEscape(bytes));
  }
  SUCCEED();
}

bool meets(const Value& key, const Predicate& predicate, const Type& type) {
  return std::ranges::any_of(predicate.values, [&](const Value& value) {
    const int order = compare(key, value, type);
    if (order == 0) return predicate.test != Test::kLess && predicate.test != Test::kGreater;
    if (order < 0) return predicate.test == Test::kLess || predicate.test == Test::kAtMost;
    return predicate.test == Test::kGreater || predicate.test == Test::kAtLeast;
  });
}

size_t ranges_holding(const std::vector<KeyRanges>& splits, const std::string& key) {
  size_t count = 0;
  for (const KeyRanges& split : splits) {
    count += std::ranges::count_if(split, [&](const KeyRange& range) {
      return key >= range.first && (range.end.empty() || key < range.end);
    });
  }
  return count;
}

/// Random keys and predicates for one kind of key.
class KeyTrials {
 public:
  KeyTrials(const std::string& entry, const std::string& type, const Parameters& properties)
      : mapping_(mapping_of(entry + ",a:x", {type, "int"}, properties)),
        encoding_(mapping_.places[0].value),
        decoder_(encoding_, properties) {}

  /// If `is_exact`, the ranges must also hold no key that fails.
  void check(bool is_exact) {
    const std::vector<Predicate> predicates = {predicate(), predicate()};
    const std::vector<KeyRanges> splits =
        split_by_region(key_ranges(mapping_, predicates), {"", key(), key()});
    for (int i = 0; i < 30; ++i) {
      const std::string bytes = key();
      const Value value = decoder_.read(bytes);
      if (value.is_null()) continue;
      const bool is_wanted = std::ranges::all_of(
          predicates, [&](const Predicate& each) { return meets(value, each, encoding_.type); });
      const size_t count = ranges_holding(splits, bytes);
      CAPTURE(absl::CEscape(bytes), is_wanted, count);
      REQUIRE((is_wanted ? count == 1 : count <= (is_exact ? 0U : 1U)));
    }
  }

 private:
  std::string key() {
    if (!encoding_.type.is_integer()) return dice_.text(kLetters, 1, 3);
    if (!encoding_.is_binary) return dice_.text("+-.0012", 1, 3);
    return binary_bytes(value(), encoding_.type.kind) + dice_.text(kLetters, 0, 1);
  }

  Value value() {
    if (!encoding_.type.is_integer()) return {dice_.text(kLetters, 0, 2)};
    return {dice_.integer(encoding_.type.kind)};
  }

  Predicate predicate() {
    const auto test = static_cast<Test>(dice_.below(5));
    if (test != Test::kOneOf) return {.test = test, .values = {value()}};
    return {.test = test, .values = {value(), value(), value()}};
  }

  static constexpr std::string_view kLetters{"\0a\\\xFF", 4};

  Mapping mapping_;
  Encoding encoding_;
  Decoder decoder_;
  Dice dice_{2};
};

TEST_CASE("HBase's key ranges hold each key that meets the predicates, once") {
  using Case = std::tuple<std::string, std::string, Parameters, bool>;
  const auto [entry, type, properties, is_exact] = GENERATE(values<Case>({
      {":key", "string", {}, true},
      {":key#b", "binary", {}, true},
      {":key#b", "tinyint", {}, true},
      {":key#b", "int", {}, true},
      {":key#b", "bigint", {}, true},
      {":key", "int", {}, false},
      {":key", "varchar(2)", {}, false},
      {":key", "string", {{"escape.delim", "\\"}}, false},
  }));
  CAPTURE(entry, type);
  KeyTrials trials(entry, type, properties);
  for (int i = 0; i < 300; ++i) trials.check(is_exact);
}

TEST_CASE("Only predicates on an HBase table's key narrow its scan") {
  const Mapping mapping = mapping_of("a:x,:key", {"string", "string"});
  CHECK(key_ranges(mapping, {{.column = 0, .values = {{"k"s}}}}) == KeyRanges{{"", ""}});
  const KeyRanges ranges = key_ranges(mapping, {{.column = 1, .values = {{"k"s}, {"k"s}, {""s}}}});
  REQUIRE(ranges.size() == 1);
  CHECK(ranges[0].is_one_key());
}

}  // namespace
}  // namespace skep::query::hbase
