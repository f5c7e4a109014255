#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <functional>
#include <random>

#include "runner.h"

namespace skep::test {
namespace {

using absl::StrCat;
using Catch::Matchers::ContainsSubstring;

constexpr std::string_view kAllTypes =
    "(b boolean, t tinyint, s smallint, i int, l bigint, f float, d double, small decimal(4,2),"
    " medium decimal(18,3), large decimal(38,10), str string, c char(4), v varchar(4), bin binary,"
    " day date, ts timestamp, a array<array<int>>, m map<string,struct<x:int,y:array<string>>>,"
    " st struct<p:struct<q:decimal(10,2),r:timestamp>,z:char(3)>)";

std::string external(const Runner& r, std::string_view name, std::string_view columns,
                     std::string_view format) {
  return StrCat("create external table ", name, " (", columns, ") stored as ", format,
                " location '", r.sandbox.location("data"), "';");
}

/// Nested values with nulls and empty lists at every depth, as JSON lines.
class RandomJson {
 public:
  std::string row() {
    return StrCat(R"({"a":)", list([&] { return list([&] { return number(); }); }), R"(,"s":)",
                  structure(), R"(,"l":)", list([&] { return structure(); }), "}\n");
  }

 private:
  bool is_null() { return random_() % 5 == 0; }
  std::string number() { return is_null() ? "null" : StrCat(random_() % 1000); }

  std::string list(const std::function<std::string()>& element) {
    if (is_null()) return "null";
    std::string text = "[";
    for (auto left = random_() % 4; left > 0; --left) text += element() + (left > 1 ? "," : "");
    return text + "]";
  }

  std::string structure() {
    if (is_null()) return "null";
    const std::string map = is_null() ? "null" : StrCat(R"({"k":)", number(), R"(,"j":1})");
    return StrCat(R"({"x":)", list([&] { return number(); }), R"(,"m":)", map, "}");
  }

  std::mt19937 random_{6};
};

TEST_CASE("ORC and Parquet give back every type as it was written") {
  const std::string format = GENERATE("orc", "parquet");
  const std::string zone = GENERATE("UTC", "America/Los_Angeles");
  CAPTURE(format, zone);
  Runner r;
  r.sandbox.write(
      "text/rows",
      "true|-128|-32768|-2147483648|-9223372036854775808|-1.5|-1.0E300|-99.99|-999999999999999.999|"
      "-9999999999999999999999999999.9999999999|naïve and long enough|é|é |AAEC|0001-01-01|"
      "0001-01-01 00:00:00.000000001|1\0032\002\\N\002|k\0031\004a\005b\002j\003\\N|"
      "1.25\0031582-10-10 01:02:03\002z\n"
      "false|127|32767|2147483647|9223372036854775807|NaN|Infinity|99.99|999999999999999.999|"
      "9999999999999999999999999999.9999999999||abcd|abcd||9999-12-31|"
      "9999-12-31 23:59:59.999999999|||\\N\002\\N\n"
      "true|0|0|0|0|0|0|0|0|0|x|x|x|eA==|1969-12-31|1969-12-31 23:59:58.5\n"
      "\\N\n");
  r.run(StrCat("set hive.local.time.zone=", zone, "; create external table source ", kAllTypes,
               " row format delimited fields terminated by '|' location '",
               r.sandbox.location("text"), "'; create table t ", kAllTypes, " stored as ", format,
               "; insert into t select * from source"));

  const Strings expected = r.run("select * from source");
  REQUIRE(expected.size() == 4);
  CHECK(r.run("select * from t") == expected);
  CHECK(r.run("select ts, b, m from t") == r.run("select ts, b, m from source"));
  CHECK(r.run("select count(*) from t") == Strings{"4"});
}

TEST_CASE("ORC and Parquet keep random nested values across batches") {
  const std::string format = GENERATE("orc", "parquet");
  CAPTURE(format);
  Runner r;
  RandomJson json;
  std::string lines;
  for (int i = 0; i < 5000; ++i) lines += json.row();
  r.sandbox.write("json/rows", lines);
  const std::string_view member = "struct<x:array<int>,m:map<string,int>>";
  r.run(StrCat("create external table source (a array<array<int>>, s ", member, ", l array<",
               member, ">) row format serde 'org.apache.hive.hcatalog.data.JsonSerDe' location '",
               r.sandbox.location("json"), "'; create table t stored as ", format,
               " tblproperties ('parquet.block.size'='10000', 'orc.stripe.size'='10000')"
               " as select * from source"));

  const Strings rows = r.run("select * from t");
  CHECK(rows.size() == 5000);
  const bool is_same = rows == r.run("select * from source");
  CHECK(is_same);
}

TEST_CASE("ORC and Parquet match columns by name and convert their types") {
  const std::string format = GENERATE("orc", "parquet");
  CAPTURE(format);
  Runner r;
  r.run(external(r, "w", "n bigint, s string, d decimal(6,3), st struct<A:int,b:int>", format) +
        "insert into w select 300, 'abc def', 12.345, named_struct('a', 1, 'b', 2)");

  const auto [columns, row] = GENERATE(table<std::string, std::string>({
      {"s string, n bigint", "abc def\t300"},
      {"absent int, n int", "NULL\t300"},
      {"absent array<int>", "NULL"},
      {"n tinyint", "NULL"},
      {"n double, d decimal(10,1)", "300.0\t12.3"},
      {"d decimal(4,3)", "NULL"},
      {"n string, s varchar(2)", "300\tab"},
      {"s char(4)", "abc "},
      {"st struct<b:bigint,c:int,a:int>", R"({"b":2,"c":null,"a":1})"},
  }));
  CHECK(r.run(external(r, "t", columns, format) + "select * from t") == Strings{row});
}

TEST_CASE("ORC and Parquet match columns by position when told to") {
  const auto [format, key] = GENERATE(table<std::string, std::string>(
      {{"orc", "orc.force.positional.evolution"}, {"parquet", "parquet.column.index.access"}}));
  Runner r;
  r.run(external(r, "w", "a int, b int", format) + external(r, "t", "b int, x int, y int", format) +
        "insert into w values (1, 2)");
  CHECK(r.run("select * from t") == Strings{"2\tNULL\tNULL"});
  CHECK(r.run(StrCat("set ", key, "=true; select * from t")) == Strings{"1\t2\tNULL"});
  CHECK(r.run(StrCat("set ", key, "=false; alter table t set tblproperties ('", key,
                     "'='true'); select * from t")) == Strings{"1\t2\tNULL"});
}

TEST_CASE("ORC from Hive 1 is read by position, and its floats widen by their digits") {
  Runner r;
  CHECK(r.run(external(r, "w", "`_col0` int, `_col1` float", "orc") +
              external(r, "t", "a int, b double", "orc") +
              "insert into w values (1, 0.22); select * from t") == Strings{"1\t0.22"});
}

TEST_CASE("ORC from Spark is read in its writer's calendar and zone") {
  Runner r;  // Spark 4.1 wrote the file in Los Angeles.
  CHECK(r.run("create table t (day date, ts timestamp) stored as orc;"
              "load data local inpath '" SKEP_SOURCE_DIR "/tests/query/data/year-1000.orc'"
              " into table t; select * from t") == Strings{"1000-03-01\t1000-03-01 12:00:00"});
}

TEST_CASE("ORC and Parquet are compressed as the table says") {
  const auto [format, key, codec] = GENERATE(table<std::string, std::string, std::string>({
      {"orc", "orc.compress", "ZLIB"},
      {"orc", "orc.compress", "snappy"},
      {"orc", "orc.compress", "LZ4"},
      {"orc", "orc.compress", "ZSTD"},
      {"parquet", "parquet.compression", "GZIP"},
      {"parquet", "parquet.compression", "snappy"},
      {"parquet", "parquet.compression", "ZSTD"},
  }));
  CAPTURE(format, codec);
  Runner r;
  r.run(external(r, "t", "s string", format));
  const auto write = [&](std::string_view name) {
    return StrCat("alter table t set tblproperties ('", key, "'='", name,
                  "'); insert overwrite table t select repeat('x', 50000)");
  };
  const auto size_with = [&](std::string_view name) {
    CHECK(r.run(write(name) + "; select length(s) from t") == Strings{"50000"});
    return std::filesystem::file_size(r.sandbox.path("data") / r.sandbox.files("data").at(0));
  };
  CHECK(size_with(codec) * 5 < size_with("NONE"));
  CHECK_THAT(r.error(write("LZO")), ContainsSubstring(key + " is lzo"));
}

TEST_CASE("ORC and Parquet refuse what they cannot read, and name the file") {
  const std::string format = GENERATE("orc", "parquet");
  CAPTURE(format);
  Runner r;
  r.run(external(r, "w", "a array<int>, n int", format) + "insert into w select array(1), 2;" +
        external(r, "t", "a int, n struct<x:int>", format));
  CHECK_THAT(r.error("select a from t"), ContainsSubstring("cannot be read as int"));
  CHECK_THAT(r.error("select n from t"), ContainsSubstring("cannot be read as struct<x:int>"));

  const std::string name = r.sandbox.files("data").at(0);
  const std::filesystem::path path = r.sandbox.path("data") / name;
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 9);
  CHECK_THAT(r.error("select * from w"), ContainsSubstring(name));
}

TEST_CASE("ORC and Parquet refuse values that they would change") {
  Runner r;
  CHECK_THAT(r.error("create table o stored as orc as"
                     " select timestamp '1969-12-31 23:59:59.5' as t"),
             ContainsSubstring("cannot hold a timestamp"));
  CHECK_THAT(r.error("create table p stored as parquet as select map(cast(null as int), 1) as m"),
             ContainsSubstring("key of a map cannot be NULL"));
}

}  // namespace
}  // namespace skep::test
