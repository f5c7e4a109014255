#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "runner.h"

namespace skep::test {
namespace {

using absl::StrCat;
using Catch::Matchers::ContainsSubstring;

std::string external(const Runner& r, std::string_view definition) {
  return StrCat("create external table t ", definition, " location '", r.sandbox.location("data"),
                "';");
}

/// The table `numbers`, in which `n` counts from 0.
void create_numbers(Runner& r, int count) {
  std::string lines;
  for (int n = 0; n < count; ++n) absl::StrAppend(&lines, n, "\n");
  r.sandbox.write("numbers/file", lines);
  r.run("create external table numbers (n int) location '" + r.sandbox.location("numbers") + "'");
}

TEST_CASE("A scan reads visible files in order, at any depth") {
  Runner r;
  r.sandbox.write("data/b", "3\n4\n");
  r.sandbox.write("data/a", "1\n2\n");
  r.sandbox.write("data/empty", "");
  r.sandbox.write("data/_hidden", "9\n");
  r.sandbox.write("data/delta_force/c", "5\n");
  CHECK(r.run(external(r, "(n int)") + "select * from t") == Strings{"1", "2", "3", "4", "5"});
  CHECK(r.run("select count(*) from t") == Strings{"5"});
  CHECK(r.run("select input__file__name from t where n = 3") ==
        Strings{r.sandbox.location("data/b")});
  CHECK_THAT(r.error("set mapred.input.dir.recursive=false; select * from t"),
             ContainsSubstring("Not a file") && ContainsSubstring("delta_force"));
}

TEST_CASE("A scan refuses ACID directories") {
  const std::string name = GENERATE("base_0000001", "delta_1_1_0000", "delete_delta_2_2");
  Runner r;
  r.sandbox.write("data/" + name + "/bucket_00000");
  CHECK_THAT(r.error(external(r, "(n int) stored as orc") + "select * from t"),
             ContainsSubstring("ACID") && ContainsSubstring(name));
}

TEST_CASE("A scan refuses a column of an unknown type only if it is wanted") {
  Runner r;
  r.sandbox.write("data/a", "1\n");
  CHECK(r.run(external(r, "(n int, u uniontype<int,string>)") + "select n from t") == Strings{"1"});
  CHECK_THAT(r.error("select u from t"), ContainsSubstring("uniontype"));
}

TEST_CASE("Partitions may differ from their table in location, format and columns") {
  Runner r;
  r.sandbox.write("elsewhere/file", "1.9\001one\n");
  r.run(
      "create table t (a int, b string) partitioned by (p int);"
      "alter table t add partition (p=1) location '" +
      r.sandbox.location("elsewhere") +
      "';"
      "alter table t set fileformat orc; insert into t partition (p=2) values (2, 'two');"
      "alter table t set fileformat parquet; insert into t partition (p=3) values (3, 'three');"
      "alter table t add partition (p=4); alter table t set fileformat textfile;"
      "alter table t change a a double; alter table t add columns (c string);"
      "insert into t partition (p=5) values (5.5, 'five', 'new')");
  // The first partition's column is still an int, so its fraction is lost.
  CHECK(r.run("select * from t") == Strings{"1.0\tone\tNULL\t1", "2.0\ttwo\tNULL\t2",
                                            "3.0\tthree\tNULL\t3", "5.5\tfive\tnew\t5"});
  CHECK(r.run("select p from t where p > 2") == Strings{"3", "5"});
  CHECK(r.run("select count(*) from t where p = 4") == Strings{"0"});
}

TEST_CASE("A text partition's timestamps wrap round when their column becomes an integer") {
  Runner r;
  r.run(
      "set hive.metastore.disallow.incompatible.col.type.changes=false;"
      "create table t (a timestamp) partitioned by (p int);"
      "insert into t partition (p=1) values ('1970-01-01 00:05:00'), (null);"
      "alter table t change a a tinyint");
  CHECK(r.run("select a from t") == Strings{"44", "NULL"});
}

TEST_CASE("ORC's text and floating numbers are read as integers and booleans by its own rules") {
  Runner r;
  r.run(
      "set hive.metastore.disallow.incompatible.col.type.changes=false;"
      "create table t (a string, b string, c double) stored as orc;"
      "insert into t values ('7', '0', 0.5), ('7.5', 'true', -2), (' 7', '-3', 1e30);"
      "alter table t replace columns (a int, b boolean, c boolean)");
  CHECK(r.run("select * from t") ==
        Strings{"7\tfalse\tfalse", "NULL\tNULL\ttrue", "NULL\ttrue\tNULL"});
}

TEST_CASE("Each row of a file that is cut into splits is read once") {
  const std::string format = GENERATE("textfile", "orc", "parquet");
  CAPTURE(format);
  Runner r;
  create_numbers(r, 20'000);
  r.run(external(r, "(n int, padding string) stored as " + format) +
        "alter table t set tblproperties ('orc.compress'='NONE', 'orc.stripe.size'='1000000',"
        " 'parquet.compression'='NONE', 'parquet.block.size'='1000000',"
        " 'skep.parquet.direct'='false');"
        "insert into t select n, concat(n, space(1000)) from numbers");
  REQUIRE(r.sandbox.files("data").size() == 1);
  CHECK(r.run("select count(*) from t") == Strings{"20000"});
  const bool is_same = r.run("select n from t") == r.run("select n from numbers");
  CHECK(is_same);
}

TEST_CASE("Large Parquet files give the same rows through DuckDB's reader as through ours") {
  Runner r;
  create_numbers(r, 30'000);
  r.run(external(r,
                 "(n int, `a \"name` string, d decimal(12,2), f double, day date, ts timestamp)"
                 " partitioned by (p string) stored as parquet"));
  r.run(StrCat("alter table t add partition (p='plain') location '", r.sandbox.location("star"),
               "' partition (p='pattern') location '", r.sandbox.location("st?r"), "'"));
  for (const std::string_view key : {"it\\'s", "plain", "pattern"}) {
    r.run(StrCat("insert into t partition (p='", key,
                 "') select n, md5(cast(n as string)), n / 4, if(n = 7, cast('NaN' as double), n),"
                 " date_add('1500-01-01', n), timestamp '2001-02-03 04:05:06' from numbers"));
  }
  const Strings queries = {
      "select p, count(*), sum(d), max(`a \"name`), min(day) from t where p <> 'pattern'"
      " group by p order by p",
      "select p, n, input__file__name from t where p = 'plain' and not f < 1e9",
      "select count(*) from t where p = 'pattern'",
      "select ts, n from t where n = 3",
  };
  const auto answers = [&] {
    std::vector<Strings> all;
    for (const std::string& query : queries) all.push_back(r.run(query));
    return all;
  };
  const std::vector<Strings> direct = answers();
  CHECK(direct[0].size() == 2);
  CHECK(direct[2] == Strings{"30000"});
  r.run("alter table t set tblproperties ('skep.parquet.direct'='false')");
  CHECK(answers() == direct);
}

}  // namespace
}  // namespace skep::test
