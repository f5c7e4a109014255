#include <skep/partition_name.h>

#include <random>

#include "model/accuracy.h"
#include "model/column_statistics.h"
#include "model/column_type.h"
#include "model/location.h"
#include "model/names.h"
#include "model/selector.h"
#include "support/api.h"

namespace skep::test {

TEST_CASE("partition names escape what Hive escapes, and nothing else") {
  const Columns keys = {column("k", "string")};
  CHECK(partition_name(keys, {R"("#%'*/:=?\{[]^)"}) ==
        "k=%22%23%25%27%2A%2F%3A%3D%3F%5C%7B%5B%5D%5E");
  CHECK(partition_name(keys, {std::string("\0\n\x7F", 3)}) == "k=%00%0A%7F");
  CHECK(partition_name(keys, {"a b}+(.東"}) == "k=a b}+(.東");
  CHECK(partition_name(keys, {""}) == "k=__HIVE_DEFAULT_PARTITION__");
  CHECK(unescape_partition_text("50%, %zz, %4, %2f%") == "50%, %zz, %4, /%");
}

TEST_CASE("any values come back from their partition name") {
  std::mt19937 random(1);
  const Columns keys = {column("a", "string"), column("b/=", "string")};
  for (int round = 0; round < 2000; ++round) {
    Strings values(2);
    for (std::string& value : values) {
      for (size_t length = 1 + (random() % 6); length > 0; --length)
        value += static_cast<char>(random() % 128);
    }
    const std::string name = partition_name(keys, values);
    REQUIRE(values_from_name(keys, name) == values);
    REQUIRE(canonical_partition_name(keys, name) == name);
  }
}

TEST_CASE(
    "a client may spell a partition name with keys in another order, but as in Hive not another "
    "case") {
  const Columns keys = {column("day", "string"), column("hour", "int")};
  CHECK(canonical_partition_name(keys, "hour=1/day=12:30") == "day=12%3A30/hour=1");
  CHECK(canonical_partition_name(keys, "DAY=1/hour=1") == "DAY=1/hour=1");
  CHECK(canonical_partition_name(keys, "day=1") == "day=1");
  CHECK(canonical_partition_name(keys, "nonsense") == "nonsense");
}

TEST_CASE("a database name may carry its catalog") {
  CHECK(DatabaseName(" Sales ") == DatabaseName("@HIVE#sales"));
  CHECK(DatabaseName("@other#a#b").catalog == "other");
  CHECK(DatabaseName("@other#a#b").name == "a#b");
  CHECK(DatabaseName("@hive#").name.empty());
  CHECK(DatabaseName("@hive#!").name.empty());
  CHECK_THROWS_AS(DatabaseName("@sales"), Error);
  CHECK(directory_name("../a b") == "-46--46--47-a-32-b");
}

TEST_CASE("name patterns have choices, runs and single characters, and no other syntax") {
  const Strings names = {"a", "ab", "abc", "a+", "b(", "x"};
  CHECK(Pattern::for_names("A*").keep_matching(names) == Strings{"a", "ab", "abc", "a+"});
  CHECK(Pattern::for_names("a.|x").keep_matching(names) == Strings{"ab", "a+", "x"});
  CHECK(Pattern::for_names("a+|b(").keep_matching(names) == Strings{"a+", "b("});
  CHECK(Pattern::for_names(".*").keep_matching(names) == names);
}

TEST_CASE("column types are Hive's") {
  for (const char* type :
       {"int", "decimal(9, 2)", "varchar(5)", "double precision", "timestamp with local time zone",
        "array<map<decimal(9,2),array<STRING>>>", "struct<a b:int,`c,`:date>",
        "uniontype<int,string>"}) {
    CAPTURE(type);
    CHECK(is_valid_type(type));
  }
  for (const char* type : {"", "foo", "INT", " int", "timestamp_ntz", "int x", "array", "array<int",
                           "array<foo>", "map<int>", "map<foo,int>", "decimal(9", "int<int>"}) {
    CAPTURE(type);
    CHECK_FALSE(is_valid_type(type));
  }
}

TEST_CASE("a column's type may only widen") {
  using Change = std::pair<const char*, const char*>;
  for (const auto& [from, to] : std::vector<Change>{{"int", "bigint"},
                                                    {"bigint", "decimal(9,2)"},
                                                    {"float", "double"},
                                                    {"int", "string"},
                                                    {"date", "varchar(9)"},
                                                    {"string", "char(1)"},
                                                    {"void", "int"},
                                                    {"array<int>", "array<string>"}}) {
    CAPTURE(from, to);
    CHECK(is_compatible_change(from, to));
  }
  for (const auto& [from, to] : std::vector<Change>{{"bigint", "int"},
                                                    {"string", "int"},
                                                    {"string", "double"},
                                                    {"boolean", "string"},
                                                    {"array<int>", "string"},
                                                    {"void", "array<int>"},
                                                    {"date", "timestamp"}}) {
    CAPTURE(from, to);
    CHECK_FALSE(is_compatible_change(from, to));
  }
}

TEST_CASE("each place has one canonical spelling") {
  const auto canonical = [](const char* text) { return Location::parse(text).canonical(); };
  CHECK(canonical("FILE:///a//b/./c/../") == "file:/a/b");
  CHECK(canonical("file:/../a%2Fb") == "file:/a%2Fb");
  CHECK(canonical("s3a://Bucket/p/") == canonical("s3://bucket/p"));
  CHECK(parent_location("file:/a") == "file:/");
  CHECK(parent_location("s3://b/a") == "s3://b/");
  CHECK_FALSE(parent_location("file:/"));
  CHECK(is_within("file:/a", "file:/a/b"));
  CHECK(is_within("file:/", "file:/a"));
  CHECK_FALSE(is_within("file:/a", "file:/ab"));
}

TEST_CASE("the accuracy parameter survives whatever a client put in it") {
  Parameters parameters = {{kAccuracy, std::string(100'000, '[') + std::string(100'000, ']')}};
  set_columns_accurate(parameters, {"b", "a"}, true);
  set_counts_accurate(parameters, true);
  CHECK(parameters[kAccuracy] ==
        R"({"BASIC_STATS":"true","COLUMN_STATS":{"a":"true","b":"true"}})");
  set_columns_accurate(parameters, {"a", "b"}, false);
  CHECK(parameters[kAccuracy] == R"({"BASIC_STATS":"true"})");
}

TEST_CASE("decimal statistics merge by value, whatever their scale and sign") {
  const auto decimal = [](const std::string& unscaled, std::int16_t scale) {
    hms::Decimal number;
    number.unscaled = unscaled;
    number.scale = scale;
    return number;
  };
  const auto range = [](const hms::Decimal& low, const hms::Decimal& high) {
    hms::ColumnStatisticsData data;
    data.__isset.decimalStats = true;
    data.decimalStats.__set_lowValue(low);
    data.decimalStats.__set_highValue(high);
    return data;
  };
  auto total = range(decimal("\xFB", 2), decimal("\x04\xD2", 2));  // -0.05 to 12.34
  REQUIRE(merge_statistics(total, range(decimal("\xFF", 0), decimal("\x0C", 0))));  // -1 to 12
  CHECK(total == range(decimal("\xFF", 0), decimal("\x04\xD2", 2)));
  CHECK_FALSE(merge_statistics(total, integer_statistics("c", 1, 2).statsData));
}

}  // namespace skep::test
