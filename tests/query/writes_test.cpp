#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "runner.h"
#include "storage/mock_s3.h"
#include "support/process.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
namespace fs = std::filesystem;

constexpr const char* kTables =
    "create table t (k int, v string); insert into t values (1, 'a'), (2, 'b');"
    "create table p (k int) partitioned by (day string);"
    "insert into p partition (day = 'x') values (7);"
    "set hive.exec.dynamic.partition.mode=nonstrict;";

/// The rows 0 to `count` - 1, in a column `n`.
std::string numbers(int count) {
  return "(select posexplode(split(space(" + std::to_string(count - 1) + "), ' ')) as (n, s)) ns";
}

bool has_staging(const Sandbox& sandbox) {
  return std::ranges::any_of(
      fs::directory_iterator(sandbox.path("warehouse")),
      [](const auto& one) { return one.path().filename().string().starts_with(".skep-staging"); });
}

Strings trash_contents(const Sandbox& sandbox) {
  Strings contents;
  for (const std::string& file : sandbox.files("warehouse/.skep-trash"))
    contents.push_back(read_file(sandbox.path("warehouse/.skep-trash/" + file)));
  return contents;
}

Strings sql_command(const Sandbox& sandbox, const std::string& script) {
  return {"sql", "--store", sandbox.store(), "--warehouse", sandbox.location("warehouse"),
          "-e",  script};
}

}  // namespace

TEST_CASE("inserts give the rows that Hive's do") {
  const auto [script, rows] = GENERATE(table<std::string, Strings>({
      {"insert into t values ('3.9', 4); select * from t", {"1\ta", "2\tb", "3\t4"}},
      {"insert into t (v) values ('c'); select * from t", {"1\ta", "2\tb", "NULL\tc"}},
      {"insert overwrite table t select k + 1, v from t order by v desc; select * from t",
       {"3\tb", "2\ta"}},
      {"insert overwrite table t select * from t where false; select count(*) from t", {"0"}},
      {"insert overwrite table p partition (day) select k, v from t; select * from p order by day",
       {"1\ta", "2\tb", "7\tx"}},
      {"insert into p partition (day) values (1, null), (2, ''), (3, 'a/b'); show partitions p",
       {"day=__HIVE_DEFAULT_PARTITION__", "day=a%2Fb", "day=x"}},
      {"insert into p partition (day) (day, k) values ('x', 8); select k from p", {"7", "8"}},
      {"insert overwrite table p partition (day = 'x') if not exists select 1; select k from p",
       {"7"}},
      {"insert into p partition (day = 'y') select 1 from t where false; show partitions p",
       {"day=x", "day=y"}},
      {"from t insert overwrite table t select 0, v insert into p partition (day = 'x') select k;"
       "select k from p",
       {"7", "1", "2"}},
      {"alter table p set serdeproperties ('serialization.null.format' = '7');"
       "insert overwrite table p partition (day = 'x') values (7); select k from p",
       {"NULL"}},
      {"create table c as select v from t; select * from c", {"a", "b"}},
      {"create table `c-d` as select v from t; select * from `c-d`", {"a", "b"}},
      {"create external table c (v string); insert into c values ('old'); drop table c;"
       "create table c as select v from t; select * from c",
       {"a", "b"}},
      {"create temporary table c as select v from t; insert overwrite table c select max(v) from c;"
       "select * from c",
       {"b"}},
  }));
  CAPTURE(script);
  Runner r;
  r.run(kTables);
  CHECK(r.run(script) == rows);
  CHECK_FALSE(has_staging(r.sandbox));
}

TEST_CASE("a write that is refused or fails changes nothing") {
  Runner r;
  r.run(kTables);
  r.run(
      "create view w as select * from t; create table n (k int not null);"
      "create table b (k int) clustered by (k) into 2 buckets;"
      "create table i (k int) tblproperties ('immutable' = 'true'); insert into i values (1)");
  const Strings before = r.sandbox.files("warehouse");
  const std::string dynamic = "insert overwrite table p partition (day) select k, v from t";
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {"insert into t values (1)", "takes 2 columns"},
           {"insert into t (x) values (1)", "'x' is neither"},
           {"insert into t select array(1), 'a'", "Cannot convert column k"},
           {"insert into w values (1, 'a')", "view"},
           {"insert into b values (1)", "bucketed"},
           {"insert into i values (2)", "immutable"},
           {"from t insert overwrite table t select * insert into n select null", "NOT NULL"},
           {"load data local inpath '" + r.sandbox.location("no") + "' into table t", "No files"},
           {"set hive.exec.max.created.files=1;" + dynamic, "max.created.files"},
           {"set hive.exec.max.dynamic.partitions.pernode=1;" + dynamic, "pernode"},
           {"set hive.exec.dynamic.partition.mode=strict;" + dynamic, "strict mode"},
       }) {
    CHECK_THAT(r.error(script), ContainsSubstring(cause));
    CHECK(r.sandbox.files("warehouse") == before);
  }
  CHECK(r.run("show partitions p") == Strings{"day=x"});
}

TEST_CASE("a write that the catalog refuses is put back") {
  Runner r({"hive.metastore.partition.name.whitelist.pattern=[a-z]*"});
  r.run(kTables);
  CHECK_THAT(r.error("insert overwrite table p partition (day) values (1, 'x'), (2, '9')"),
             ContainsSubstring("pattern"));
  CHECK(r.run("select * from p") == Strings{"7\tx"});
  CHECK_FALSE(r.sandbox.has("warehouse/p/day=9"));
  CHECK_FALSE(has_staging(r.sandbox));
}

TEST_CASE("the usual dynamic partition settings allow a hundred partitions") {
  Runner r;
  r.run(R"(
    SET hive.exec.dynamic.partition=true;  SET hive.exec.dynamic.partition.mode=nonstrict;
    SET hive.exec.max.dynamic.partitions=1000;  SET hive.exec.max.dynamic.partitions.pernode=100;
    SET hive.exec.max.created.files=100000;  SET hive.auto.convert.join=false;  SET hivevar:db=events;
    create database ${db}; create table ${db}.p (k int) partitioned by (h int))");
  const auto insert = [](int partitions) {
    return "insert overwrite table ${db}.p partition (h) select n, n % " +
           std::to_string(partitions) + " from " + numbers(5000) + " order by n desc";
  };
  CHECK_THAT(r.error(insert(101)), ContainsSubstring("pernode"));
  CHECK(r.run("show partitions events.p").empty());
  r.run(insert(100));
  CHECK(r.sandbox.files("warehouse/events.db/p").size() == 100);
  CHECK(r.run("select count(*) from events.p where k % 100 = h") == Strings{"5000"});
  CHECK(r.run("select k from events.p where h = 3 limit 2") == Strings{"4903", "4803"});
}

TEST_CASE("LOAD DATA copies or moves files, and never loses one") {
  Runner r;
  r.run("create table t (v string); create table u (v string)");
  for (const std::string name : {"a", "b", "c"})
    r.sandbox.write("in/" + name + ".txt", name + "\n");
  const auto load = [&](const std::string& from, const std::string& path, const std::string& to) {
    r.run("load data " + from + " '" + r.sandbox.path(path).string() + "' " + to);
  };
  load("local inpath", "in/{a,b}.*", "into table t");
  load("inpath", "in", "into table t");
  CHECK(r.sandbox.files("warehouse/t") ==
        Strings{"a.txt", "a_copy_1.txt", "b.txt", "b_copy_1.txt", "c.txt"});
  CHECK(r.sandbox.files("in").empty());
  load("inpath", "warehouse/t/c.txt", "into table t");
  CHECK(r.run("select count(*) from t") == Strings{"5"});
  load("inpath", "warehouse/t/c.txt", "overwrite into table t");
  CHECK(r.run("select * from t") == Strings{"c"});
  load("inpath", "warehouse/t/c.txt", "into table u");
  CHECK_FALSE(r.client().get_table("default", "t").parameters.contains("numFiles"));
}

TEST_CASE("an overwrite sends the old files to the trash, and keeps the directory's ways") {
  Runner r;
  r.run(kTables);
  r.sandbox.write("warehouse/t/_schema", "kept");
  fs::permissions(r.sandbox.path("warehouse/t"), fs::perms::owner_all);
  r.run("insert overwrite table t values (3, 'c')");
  CHECK(trash_contents(r.sandbox) == Strings{"1\001a\n2\001b\n"});
  CHECK(r.sandbox.has("warehouse/t/_schema"));
  CHECK(fs::status(r.sandbox.path("warehouse/t")).permissions() == fs::perms::owner_all);
  CHECK(r.run("show tables") == Strings{"p", "t"});

  r.sandbox.write("out/old");
  r.run("insert overwrite local directory '" + r.sandbox.path("out").string() +
        "' row format delimited fields terminated by ',' select * from t");
  CHECK(r.sandbox.files("out") == Strings{"000000_0"});
  CHECK(read_file(r.sandbox.path("out/000000_0")) == "3,c\n");
  CHECK(trash_contents(r.sandbox).size() == 2);
}

TEST_CASE("an overwrite never clears what is another's") {
  Runner r;
  r.run(kTables);
  r.run("create database d location '" + r.sandbox.location("dbs/d") + "';" +
        "alter table p add partition (day = 'far') location '" + r.sandbox.location("far/x") +
        "';" + "alter table p add partition (day = 'in') location '" +
        r.sandbox.location("warehouse/p/day=x/in") + "';" +
        "create external table e (k int) location '" + r.sandbox.location("warehouse/t/e") + "'");
  fs::create_directory_symlink(r.sandbox.path("warehouse/p"), r.sandbox.path("link"));
  const auto into = [&](const std::string& directory) {
    return "insert overwrite local directory '" + r.sandbox.path(directory).string() + "' select 1";
  };
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {into("warehouse"), "the warehouse"},
           {into("dbs"), "database d"},
           {into("far"), "partition day=far"},
           {into("link"), "table default.p"},
           {into("warehouse/p/day=x"), "of table default.p"},
           {"insert overwrite table t values (1, 'a')", "table default.e"},
           {"insert overwrite table p partition (day = 'x') values (1)", "partition day=in"},
       }) {
    CHECK_THAT(r.error(script), ContainsSubstring(cause));
  }
  r.sandbox.write("home/notes");
  r.sandbox.write("store/notes");
  for (const std::string place : {"home", "store"}) {
    const Outcome outcome =
        run_skep(r.sandbox,
                 {"sql", "--store", "sqlite:" + r.sandbox.path("store/c.db").string(),
                  "--warehouse", r.sandbox.location("other"), "-e", into(place)},
                 {"HOME=" + r.sandbox.path("home").string()});
    CHECK_THAT(outcome.errors, ContainsSubstring("it holds") && ContainsSubstring(place));
    CHECK(r.sandbox.has(place + "/notes"));
  }
}

TEST_CASE("statistics are right or absent after a write") {
  Runner r;
  r.run(kTables);
  const auto parameters = [&] { return r.client().get_table("default", "t").parameters; };
  hms::ColumnStatisticsObj column;
  column.colName = "k";
  column.colType = "int";
  column.statsData.__set_longStats({});
  r.client().set_statistics({"default", "t"}, {column});
  hms::Table table = r.client().get_table("default", "t");
  table.parameters["spark.sql.statistics.numRows"] = "2";
  r.client().alter_table("default", "t", table, {.keep_statistics = true});

  r.run("insert into t values (3, 'c')");
  CHECK(parameters()["numRows"] == "3");
  CHECK(parameters()["COLUMN_STATS_ACCURATE"] == R"({"BASIC_STATS":"true"})");
  CHECK_FALSE(parameters().contains("spark.sql.statistics.numRows"));
  CHECK(r.client().get_statistics({"default", "t"}, {"k"}).empty());

  r.sandbox.write("warehouse/t/by-hand", "4\001d\n");
  r.run("insert into t values (5, 'e')");
  CHECK_FALSE(parameters().contains("numRows"));
  CHECK(parameters()["numFiles"] == "4");
}

TEST_CASE("small files merge into files of the size asked for") {
  const std::string merge = GENERATE(R"(
    INSERT OVERWRITE TABLE db.t PARTITION (day = '19700101') SELECT a, `timestamp` FROM db.t WHERE day = '20190307';
    -- The merged rows take the place of the old ones.
    ALTER TABLE db.t DROP IF EXISTS PARTITION (day = '20190307');
    ALTER TABLE db.t PARTITION (day = '19700101') RENAME TO PARTITION (day = '20190307');
    ALTER TABLE db.t DROP IF EXISTS PARTITION (day = '19700101');)",
                                     "ALTER TABLE db.t PARTITION (day = '20190307') CONCATENATE");
  const auto [sizes, files] = GENERATE(table<std::string, size_t>({
      {"SET hive.merge.size.per.task = 256000000;  SET hive.merge.smallfiles.avgsize=16000000 ;",
       1},
      {"SET hive.merge.size.per.task = 120;  SET hive.merge.smallfiles.avgsize=10 ;", 3},
  }));
  Runner r;
  r.run(
      "create database db; create table db.t (a int, `timestamp` string) partitioned by (day "
      "string); alter table db.t add partition (day = '20190307')");
  for (int i = 10; i < 70; ++i)
    r.sandbox.write("warehouse/db.db/t/day=20190307/" + std::to_string(i),
                    std::to_string(i) + "\001ts\n");
  const Strings rows = r.run("select * from db.t order by a");
  const Outcome outcome = run_skep(
      r.sandbox, sql_command(r.sandbox,
                             "SET hive.merge.mapfiles = true;  SET hive.merge.mapredfiles = true;  "
                             "SET hive.merge.tezfiles=true;" +
                                 sizes + merge));
  CAPTURE(outcome.errors);
  CHECK(outcome.status == 0);
  CHECK(r.run("select * from db.t order by a") == rows);
  CHECK(r.sandbox.files("warehouse/db.db").size() == files);
}

TEST_CASE("a killed write leaves the old rows, and the next clears up after it") {
  Runner r;
  r.run(kTables);
  Process writer(
      r.sandbox,
      sql_command(r.sandbox, "insert overwrite table t select ns.n, ns2.s from " + numbers(50000) +
                                 " cross join " + numbers(50000) + "2"));
  REQUIRE(eventually([&] { return has_staging(r.sandbox); }));
  writer.stop(SIGKILL);
  CHECK(r.run("select k from t") == Strings{"1", "2"});
  r.run("insert into t values (3, 'c')");
  CHECK_FALSE(has_staging(r.sandbox));
  CHECK(r.client().locks().empty());
}

TEST_CASE("files that a killed write left in a new partition are not doubled") {
  Runner r;
  r.run(kTables);
  r.sandbox.write("warehouse/p/day=y/000000_0", "1\n");
  r.sandbox.write("warehouse/p/day=y/.skep-unregistered", "");
  r.run("insert into p partition (day = 'y') values (1)");
  CHECK(r.run("select k from p where day = 'y'") == Strings{"1"});
  CHECK(r.sandbox.files("warehouse/p/day=y").size() == 1);
}

TEST_CASE("overwritten files expire without a server") {
  Runner r({"skep.trash.retention=1ms"});
  r.run(kTables);
  r.run("insert overwrite table t values (3, 'c')");
  REQUIRE(trash_contents(r.sandbox).size() == 1);
  CHECK(eventually([&] {
    run_skep(r.sandbox, sql_command(r.sandbox, "show tables"));
    return trash_contents(r.sandbox).empty();
  }));
}

TEST_CASE("writers that share a metastore lose no rows") {
  const Sandbox sandbox;
  const Server server(sandbox);
  const auto command = [&](const std::string& script) {
    return Strings{"sql", "--uri", server.uri(), "-e", script};
  };
  REQUIRE(run_skep(sandbox, command("create table t (k int)")).status == 0);
  std::string adds;
  std::string rewrites;
  for (int i = 0; i < 10; ++i) {
    adds += "insert into t values (1);";
    rewrites += "insert overwrite table t select * from t union all select 1;";
  }
  Process one(sandbox, command(adds));
  Process other(sandbox, command(rewrites));
  CHECK(one.wait() == 0);
  CHECK(other.wait() == 0);
  CHECK(run_skep(sandbox, command("select count(*) from t")).output == "20\n");
  CHECK_FALSE(trash_contents(sandbox).empty());
  CHECK_FALSE(has_staging(sandbox));
}

TEST_CASE("tables on S3 are written, read and overwritten") {
  MockS3 s3;
  Runner r({"fs.s3a.endpoint=" + s3.url(), "fs.s3a.access.key=key", "fs.s3a.secret.key=secret",
            "skep.storage.move.wait=1m"});
  r.sandbox.write("in.txt", "1\n");
  r.run(
      "create table t (k int) partitioned by (day string) location 's3a://b/data/t';"
      "load data local inpath '" +
      r.sandbox.location("in.txt") +
      "' into table t partition (day = 'x'); insert into t partition (day = 'x') values (2)");
  CHECK(r.run("select k from t order by k") == Strings{"1", "2"});
  r.run("insert overwrite table t partition (day = 'x') select sum(k) from t");
  CHECK(r.run("select k from t") == Strings{"3"});
  CHECK(s3.files("b/data").size() == 1);
  CHECK(s3.files("b/.skep-trash").size() == 2);

  s3.on_request([](const MockS3::Request& request) {
    const bool is_publishing = request.action == "copy" && request.object.starts_with("b/data/t/");
    return is_publishing ? MockS3::Verdict::kRefuse : MockS3::Verdict::kServe;
  });
  CHECK_THAT(r.error("insert overwrite table t partition (day = 'x') values (4)"),
             ContainsSubstring("cannot move"));
  CHECK(r.run("select k from t") == Strings{"3"});
  CHECK(s3.files("b/data").size() == 1);
}

}  // namespace skep::test
