#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "runner.h"

// Spark 4.1 wrote both files in UTC, compressed, with 5002 rows in two groups.
namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kColumns =
    "(b boolean, y tinyint, s smallint, i int, l bigint, f float, d double, n decimal(20,4), "
    "t string, c char(4), x binary, day date, ts timestamp, a array<string>, m map<string,int>, "
    "r struct<p:int,q:array<timestamp>>)";
constexpr const char* kBinaryFile = SKEP_SOURCE_DIR "/tests/query/data/binary-cells.rc";

}  // namespace

TEST_CASE("RCFile is read with binary cells and with text") {
  const auto [serde, file] = GENERATE(table<std::string, std::string>(
      {{"LazyBinaryColumnarSerDe", kBinaryFile},
       {"ColumnarSerDe", SKEP_SOURCE_DIR "/tests/query/data/text-cells.rc"}}));
  Runner r;
  r.run(absl::StrCat("CREATE TABLE t ", kColumns,
                     " ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.columnar.", serde,
                     "' STORED AS RCFILE; LOAD DATA LOCAL INPATH '", file, "' INTO TABLE t"));
  CHECK(r.run("SELECT b, y, s, i, l, f, d, n FROM t LIMIT 2") ==
        Strings{"true\t-128\t-300\t-2147483648\t9223372036854775807\t1.5\t-0.1\t"
                "-1234567890123456.7800",
                "false\t1\t2\t300\t-113\t0.0\t1.0E300\t0.0001"});
  CHECK(r.run("SELECT t, c, x, day, ts FROM t LIMIT 3") ==
        Strings{"héllo\tab  \tbytes\t1969-12-31\t1960-01-01 00:00:00.5",
                "\tabcd\tx\t2024-02-29\t2024-03-15 10:20:30.12", "NULL\tNULL\tNULL\tNULL\tNULL"});
  CHECK(r.run("SELECT a, m, r.p, r.q FROM t LIMIT 2") ==
        Strings{"[\"u\",null,\"\"]\t{\"j\":null,\"k\":1}\t7\t"
                R"(["2040-01-01 01:02:03.000004","2024-03-15 10:20:30"])",
                "[\"v\"]\t{\"k\":-200}\tNULL\tNULL"});
  CHECK(r.run("SELECT count(*) FROM t") == Strings{"5002"});
  CHECK(
      r.run("ALTER TABLE t ADD COLUMNS (z INT); SELECT sum(i), count(z) FROM t WHERE b IS NULL") ==
      Strings{"2500\t0"});
  CHECK_THAT(r.error("INSERT OVERWRITE TABLE t SELECT * FROM t"),
             ContainsSubstring("Writing RCFile is not supported"));
  CHECK(r.run("SELECT count(*) FROM t") == Strings{"5002"});
}

TEST_CASE("an RCFile that is cut short, or has other types, is an error") {
  Runner r;
  const std::string whole = read_file(kBinaryFile);
  const std::string place = " STORED AS RCFILE LOCATION '" + r.sandbox.location("data") + "'";
  r.sandbox.write("data/file", whole);
  CHECK_THAT(r.error("CREATE EXTERNAL TABLE other (b boolean, y tinyint, s tinyint)" + place +
                     "; SELECT * FROM other"),
             ContainsSubstring("not of type tinyint"));
  r.run(absl::StrCat("CREATE EXTERNAL TABLE t ", kColumns, place));
  for (const size_t size : {size_t{3}, size_t{40}, size_t{200}, whole.size() - 1}) {
    r.sandbox.write("data/file", whole.substr(0, size));
    CHECK_THAT(r.error("SELECT * FROM t"), ContainsSubstring("Cannot read"));
  }
}

}  // namespace skep::test
