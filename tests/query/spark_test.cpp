#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <future>
#include <random>

#include "query/session/session.h"
#include "query/spark/spelling.h"
#include "runner.h"
#include "support/process.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// The line of EXPLAIN that says where it runs.
std::string place_of(query::Session& session, const std::string& statement) {
  for (const auto& row : session.execute("explain " + statement).rows->values()) {
    if (row[0].text().starts_with("Runs")) return row[0].text();
  }
  return "nowhere";
}

/// Its `spark-sql` keeps what it is given, and then does what `behave` said. Nothing connects to
/// the metastore's address.
struct WithSpark {
  explicit WithSpark(const std::string& uris = "thrift://metastore.invalid:9083")
      : runner({"skep.spark.sql=" + spark.path("spark-sql").string(), "hive.metastore.uris=" + uris,
                "skep.spark.conf.spark.hadoop.fs.s3a.secret.key=hush"}) {
    behave("exit 1");
    runner.run(
        "create table t (k int, s string, d decimal(10,2), f float, c char(3), day date);"
        "insert into t values (1, 'one', 1.5, 1, 'a', '2024-01-01');"
        "create table answer (a string, b bigint) stored as parquet;"
        "insert into answer values ('from\\tspark', 7), (null, 8)");
    runner.notices.clear();
  }

  void behave(const std::string& commands) const {
    spark.write("spark-sql",
                absl::StrCat("#!/bin/sh\ncd ", spark.path().string(),
                             "\necho \"$@\" > words; cp $2 conf; cp $5 script\n", commands, "\n"));
    std::filesystem::permissions(spark.path("spark-sql"), std::filesystem::perms::owner_all);
  }

  /// With the rows of the table `answer`.
  void answer() const {
    behave(
        absl::StrCat(R"(to=$(sed -n "s/^INSERT OVERWRITE DIRECTORY 'file:\([^']*\)'.*/\1/p" $5))",
                     "\ncp -r ", runner.sandbox.path("warehouse/answer").string(), " $to"));
  }

  [[nodiscard]] std::string kept(const std::string& name) const {
    return read_file(spark.path(name));
  }

  [[nodiscard]] bool has_leftovers() const {
    return absl::StrJoin(runner.sandbox.files("warehouse"), " ").find(".skep-staging") !=
           std::string::npos;
  }

  std::string place(const std::string& statement) { return place_of(runner.session(), statement); }

  Sandbox spark{Backend::kSqlite};
  Runner runner;
};

const char* const kAlways = "set hive.execution.engine=spark";
const char* const kLogs =
    "create table logs (k int) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe';";
const char* const kDated =
    "create table dated (k int, day date, time timestamp, bytes binary, list array<int>) "
    "row format delimited collection items terminated by ','; insert into dated (k) values (1);"
    "create table timed stored as orc as select k, day, time, map(k, k) as pairs from dated;";
const char* const kCount = "select s, count(*) from t group by s";

TEST_CASE("Settings and the size of the input choose the engine") {
  WithSpark with;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "Runs in DuckDB, since it reads 30 bytes in 1 file(s)"},
      {"set hive.exec.mode.local.auto.inputbytes.max=30", "Runs in DuckDB"},
      {"set hive.exec.mode.local.auto.inputbytes.max=29", "Runs on Spark, since it reads 30 bytes"},
      {"set hive.exec.mode.local.auto.tasks.max=1", "Runs in DuckDB"},
      {"set hive.exec.mode.local.auto.tasks.max=0", "Runs on Spark"},
      {"set hive.exec.mode.local.auto=false", "Runs on Spark"},
      {"set hive.execution.engine=SPARK", "Runs on Spark"},
      {"set hive.execution.engine=llap", "Runs in DuckDB"},
      {"set hive.execution.engine=tez; set hive.exec.mode.local.auto=false", "Runs on Spark"},
      {"set hive.execution.engine=local; set hive.exec.mode.local.auto=false", "Runs in DuckDB:"},
      {"set hive.execution.engine=spark; set mapred.job.tracker=local", "Runs in DuckDB:"},
  };
  for (const auto& [settings, expected] : cases) {
    with.runner.run("reset;" + settings);
    INFO(settings);
    CHECK_THAT(with.place(kCount), StartsWith(expected));
  }
}

TEST_CASE("Only the partitions that are read count, and a glance starts no job") {
  WithSpark with;
  with.runner.run(
      "create table p (v int) partitioned by (n int); insert into p partition (n=1) values (1);"
      "insert into p partition (n=2) values (2); set hive.exec.mode.local.auto.tasks.max=1");
  CHECK_THAT(with.place("select sum(v) from p"), StartsWith("Runs on Spark"));
  CHECK_THAT(with.place("select sum(v) from p where n = 2"), StartsWith("Runs in DuckDB"));
  CHECK_THAT(with.place("select * from p limit 1"), ContainsSubstring("only the first rows"));
}

TEST_CASE("A cast with no alias goes to Spark if no sort uses its column's name") {
  WithSpark with;
  with.runner.run(kAlways);
  CHECK_THAT(with.place("select cast(k as string) from t order by s"), StartsWith("Runs on Spark"));
}

TEST_CASE("With no Spark, nothing is said of it") {
  Runner runner({"hive.execution.engine=spark"});
  runner.run("create table t (s string); insert into t values ('a')");
  runner.notices.clear();
  CHECK(runner.run(kCount) == Strings{"a\t1"});
  CHECK(runner.notices.empty());
}

TEST_CASE("What Spark cannot see, or would get wrong, stays here") {
  WithSpark with;
  with.runner.run(absl::StrCat(
      "create temporary table tmp as select * from t;"
      "create view masked as select cast(s as boolean) as b from t;"
      "create table headed (s string) tblproperties ('skip.header.line.count'='1');"
      "create table deep (s string); create table keyed (v int) partitioned by (n string);"
      "insert into keyed partition (n='__HIVE_DEFAULT_PARTITION__') values (1);",
      kDated, kAlways));
  with.runner.sandbox.write("warehouse/headed/rows");
  with.runner.sandbox.write("warehouse/deep/under/rows");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"select * from t join tmp on t.k = tmp.k", "is temporary"},
      {"select * from masked", "cast(string AS boolean)"},
      {"select * from headed", "headers"},
      {"select * from deep", "subdirectories"},
      {"select * from keyed", "default partition"},
      {"select * from t where s = 1", "=(string, int)"},
      {"select * from t where day < '2024-1-1 x'", "<(date, string)"},
      {"select * from t where k in (select s from t)", "int with string"},
      {"select f + d from t", "+(float, decimal(10,2))"},
      {"select * from t where f = 0.1D", "=(float, double)"},
      {"select * from t where 1e0 < d", "<(double, decimal(10,2))"},
      {"select * from t where f > 0.1", ">(float, decimal(1,1))"},
      {"select * from t where k in (1.5, f)", "in(int, decimal(2,1), float)"},
      {"select * from t where '5' between 1 and s", "between(string, int, string)"},
      {"select case f when 0.1D then 1 end from t", "case(float, double, int)"},
      {"select k from t where 0.1D in (select f from t)", "double with float"},
      {"select day from dated", "date stored as text in default.dated"},
      {"select k from dated where hour(time) = 1", "timestamp stored as text"},
      {"select bytes from dated", "binary stored as text"},
      {"select list from dated", "array<int> stored as text"},
      {"create table made as select * from timed", "nanoseconds"},
      {"insert into timed select * from timed", "nanoseconds"},
      {"insert overwrite directory 'out' select array(time) from timed", "nanoseconds"},
      {"select d / (1 + 2) from t", "/(decimal(10,2), int)"},
      {"select (d + 1L * k) / 3 from t", "/(decimal(22,2), int)"},
      {"select k div k from t", "div("},
      {"select length(c) from t", "length(char(3))"},
      {"select greatest(k, 2) from t", "greatest("},
      {"select k from t group by k with rollup", "ROLLUP"},
      {"select * from t tablesample (1 rows)", "TABLESAMPLE"},
      {"select concat(*) from (select 'a' as a from t) s", "concat(*)"},
      {"select cast(k as string) from t order by k", "a cast with no alias"},
      {"select cast(t.k as string) from t sort by s, upper(K)", "a cast with no alias"},
      {"select interval '1' day from t", "cannot return"},
      {"select k as `a;b` from t", "cannot be sent"},
      {"select 1", "reads no files"},
  };
  for (const auto& [query, reason] : cases) {
    INFO(query);
    CHECK_THAT(with.place(query), StartsWith("Runs in DuckDB") && ContainsSubstring(reason));
  }
}

TEST_CASE("Spark is sent what gives Hive's answer, in other words if need be") {
  WithSpark with;
  with.runner.run(absl::StrCat(kDated, kAlways));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"select cast(s as int) from t group by cast(s as int)", "SELECT CAST(regexp_extract(`s`, "},
      {"select cast(t.s as int) from t group by s, cast(s as int)",
       "CAST(regexp_extract(`t`.`s`, "},
      {"select avg(k) from t having avg(k) > 1", "HAVING ((`sum`(`k`) / "},
      {"select avg(k) over () from t", "`avg`(`k`) OVER"},
      {"select cast(k as bigint) from t", "CAST(`k` AS bigint)"},
      {"select avg(distinct k) from t", "(`sum`(DISTINCT `k`) / `count`(DISTINCT `k`))"},
      {"select avg(f) from t where f > 1 and d > 0.5", "`avg`(`f`)"},
      {"select map_keys(pairs) from timed", "coalesce(map_keys(`pairs`), array())"},
      {"select k from dated", "`dated`"},
      {"select day, time from timed", "`timed`"},
      {"create table made as select day, hour(time) from timed", "`timed`"},
  };
  for (const auto& [query, sql] : cases) {
    INFO(query);
    CHECK_THAT(absl::StrJoin(with.runner.run("explain " + query), "\n"),
               ContainsSubstring("Runs on Spark") && ContainsSubstring(sql));
  }
}

TEST_CASE("What only Spark can run goes there, whatever its size") {
  WithSpark with;
  with.runner.run(absl::StrCat(kLogs, "create temporary table tmp (k int)"));
  for (const char* statement :
       {"select * from logs", "select my_function(k) from t", "select tools.f(k) from t",
        "select transform(k) using 'cat' as (a) from t",
        "from t insert overwrite table answer select transform(s, k) using 'cat' as (a, b)",
        "create table made as select transform(k) using 'cat' as a from t"}) {
    INFO(statement);
    CHECK_THAT(with.place(statement), StartsWith("Runs on Spark, since only Spark can"));
  }
  CHECK_THAT(with.runner.error("select * from logs, tmp"), ContainsSubstring("is temporary"));
  CHECK_THAT(with.runner.error("select transform(k) using 'cat' from tmp"),
             ContainsSubstring("is temporary"));
  CHECK_THAT(with.runner.error("select nothing from logs"), ContainsSubstring("no column nothing"));
  CHECK_THAT(with.runner.error("insert overwrite table logs select 1"), ContainsSubstring("trash"));
  CHECK_THAT(with.runner.error("set hive.execution.engine=local; select * from logs"),
             ContainsSubstring("is not supported"));
  CHECK(with.kept("words").empty());
}

TEST_CASE("Spark's rows are printed and written as Skep's own") {
  WithSpark with;
  with.answer();
  with.runner.run(absl::StrCat(kAlways, "; set hive.cli.print.header=true; set spark.master=mine"));
  CHECK(with.runner.run(kCount) == Strings{"s\t_c1", "from\tspark\t7", "NULL\t8"});
  CHECK(with.runner.notices == Strings{"Running on Spark: hive.execution.engine is spark"});
  CHECK_THAT(with.kept("script"), ContainsSubstring("SET spark.sql.ansi.enabled=false"));
  CHECK_THAT(with.kept("conf"), ContainsSubstring("spark.hadoop.fs.s3a.secret.key=hush"));
  CHECK_THAT(with.kept("words") + with.kept("script"), !ContainsSubstring("hush"));
  CHECK_THAT(with.kept("words") + with.kept("conf") + with.kept("script"),
             !ContainsSubstring("mine"));

  with.runner.run(absl::StrCat("create table made stored as orc as ", kCount));
  CHECK(with.runner.client().get_table("default", "made").parameters.at("numRows") == "2");
  CHECK_FALSE(with.has_leftovers());
}

TEST_CASE("Spark's failure is the statement's, and changes nothing") {
  WithSpark with;
  with.runner.run(kAlways);
  const auto [commands, message] = GENERATE(table<std::string, std::string>({
      {"echo 'WARN [main] x' >&2; echo '[NO_ROOM] Disk full. SQLSTATE: 58030' >&2; exit 1",
       "Spark failed: [NO_ROOM] Disk full."},
      {"echo 'java.io.IOException: gone\n\tat a.b(C.java)' >&2; exit 1", "Spark failed: gone"},
      {"echo '[TWICE] a.b.SparkException: [TWICE] Once.' >&2; exit 1",
       "Spark failed: [TWICE] Once."},
      {"kill -9 $$", "Spark failed: it gave no reason"},
      {"exit 0", "Spark's result is not in"},
  }));
  with.behave(commands);
  CHECK_THAT(with.runner.error(absl::StrCat("insert overwrite table answer ", kCount)),
             StartsWith(message));
  CHECK(with.runner.run("reset; select sum(b) from answer") == Strings{"15"});
  CHECK_FALSE(with.has_leftovers());
}

TEST_CASE("A query that Spark refuses runs here if it can") {
  WithSpark with;
  with.behave("echo '[NOT_LIKE_THAT] No. SQLSTATE: 0A000' >&2; exit 1");
  CHECK(with.runner.run(absl::StrCat(kAlways, ";", kCount)) == Strings{"one\t1"});
  CHECK_THAT(with.runner.notices.back(), StartsWith("Running locally after all"));
  CHECK_THAT(with.runner.error("select f(k) from t"), ContainsSubstring("[NOT_LIKE_THAT] No."));
}

TEST_CASE("A Spark that cannot be used is named") {
  const std::string script = absl::StrCat(kAlways, ";", kCount);
  CHECK_THAT(WithSpark("").runner.error(script), ContainsSubstring("start skep serve"));
  WithSpark with;
  std::filesystem::remove(with.spark.path("spark-sql"));
  CHECK_THAT(with.runner.error(script), ContainsSubstring("skep.spark.sql cannot be started"));
  Runner runner({"skep.spark.server=jdbc:hive2://spark.invalid/;password=hush"});
  runner.run("create table t (s string); insert into t values ('a')");
  CHECK_THAT(runner.error(script),
             StartsWith("skep.spark.server must") && !ContainsSubstring("hush"));
}

TEST_CASE("A cancel ends spark-sql") {
  WithSpark with;
  with.behave("echo $$ > id.new; mv id.new id; exec sleep 1000");
  with.runner.run(kAlways);
  auto failure = std::async(std::launch::async, [&] { return with.runner.error(kCount); });
  CHECK(eventually([&] { return with.spark.has("id"); }));
  with.runner.session().cancel();
  CHECK_THAT(failure.get(), ContainsSubstring("cancelled"));
  CHECK(::kill(std::stoi(with.kept("id")), 0) == -1);
  CHECK_FALSE(with.has_leftovers());
}

TEST_CASE("Spark is no way out of HiveServer2's confinement") {
  WithSpark with;
  with.runner.run(kLogs);
  with.runner.run(
      "create table ice (k int) tblproperties ('table_type'='ICEBERG');"
      "create table links (s string) stored as inputformat "
      "'org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat' outputformat 'x';"
      "create table far (k int) partitioned by (n int) row format serde "
      "'org.apache.hadoop.hive.serde2.RegexSerDe'");
  with.runner.run(absl::StrCat("alter table far add partition (n=1) location '",
                               with.spark.location("outside"), "'"));
  Settings settings = with.runner.session().settings();
  settings.local_roots = {with.runner.sandbox.path("warehouse").string()};
  const query::Files files(settings, true);
  query::Engine engine(settings);
  query::Session remote(engine, files, with.runner.client(), settings, {.is_remote = true});
  remote.execute(kAlways);
  CHECK_THAT(place_of(remote, kCount), StartsWith("Runs on Spark"));
  CHECK_THAT(place_of(remote, "select * from logs"), StartsWith("Runs on Spark"));
  for (const char* statement :
       {"select reflect('java.lang.Math', 'abs', k) from t",
        "select java_method('a', 'b') from logs", "select transform(k) using 'cat' from t",
        "select * from text.`/some/file`", "select * from ice", "select * from links",
        "select * from far where n = 2",
        "select k from logs window w as (order by reflect('a', 'b'))",
        "insert into logs values (1)", "alter table t set serdeproperties ('path'='/some/file')",
        "add jar some.jar",
        "alter table t set tblproperties ('spark.sql.sources.provider'='text')"}) {
    INFO(statement);
    CHECK_THROWS_AS(remote.execute(statement), Error);
  }
  CHECK(with.kept("words").empty());
}

TEST_CASE("No text can end its literal") {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 500; ++round) {
    std::string text(1 + random() % 6, ' ');
    for (char& letter : text) letter = static_cast<char>(random() % 160);
    CHECK_THAT(
        query::spark::spell_value({text}, query::Kind::kString),
        Catch::Matchers::Matches(
            R"('([^'"`;$\\\x00-\x1f]|\\u00[0-7][0-9a-f])*'|CAST\(X'[0-9a-f]+' AS STRING\))"));
  }
}

}  // namespace
}  // namespace skep::test
