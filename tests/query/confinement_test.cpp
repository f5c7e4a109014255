#include <absl/strings/str_replace.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>

#include "query/runner.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// A client of HiveServer2 that may use `open`, but not `closed`. `@` in a script is the sandbox.
struct Confined : Runner {
  explicit Confined(const Strings& settings = {"skep.hiveserver2.local.roots=@/open"})
      : Runner(settings, Seat::kRemote) {
    sandbox.write("open/rows", "1\n");
    sandbox.write("closed/rows", "2\n");
    sandbox.write("closed/p=1/rows", "3\n");
    run("CREATE TABLE t (n INT); CREATE TABLE parts (n INT) PARTITIONED BY (p INT)");
  }

  [[nodiscard]] std::string placed(const std::string& script) const {
    return absl::StrReplaceAll(script, {{"@/", sandbox.path().string() + "/"}});
  }

  void link(const std::string& name, const std::string& target) const {
    std::filesystem::create_directories(sandbox.path(name).parent_path());
    std::filesystem::create_symlink(sandbox.path(target), sandbox.path(name));
  }

  /// As another engine would, which is not confined.
  void move_table(const std::string& name, const std::string& directory) {
    hms::Table table = client().get_table("default", name);
    table.sd.location = sandbox.location(directory);
    client().alter_table("default", name, table);
  }

  void check_refused(const std::string& script) {
    CAPTURE(script);
    CHECK_THAT(error(placed(script)), ContainsSubstring("Permission denied"));
    CHECK(sandbox.files("closed") == Strings{"p=1/rows", "rows"});
    CHECK(std::distance(std::filesystem::directory_iterator(sandbox.path("closed")), {}) == 2);
  }
};

}  // namespace

TEST_CASE("a confined session works within its roots") {
  Confined r;
  r.link("open/alias", "open/rows");
  CHECK(r.run(r.placed(R"(
    LOAD DATA LOCAL INPATH '@/open/alias' INTO TABLE t;
    CREATE TEMPORARY TABLE scratch AS SELECT n + 1 n FROM t;
    INSERT OVERWRITE TABLE scratch SELECT n + 1 FROM scratch;
    INSERT OVERWRITE LOCAL DIRECTORY '@/open/a/b' SELECT n FROM scratch;
    CREATE EXTERNAL TABLE e (n INT) LOCATION '@/open/a';
    INSERT INTO parts PARTITION (p = 1) SELECT n FROM e;
    ALTER TABLE parts RENAME TO renamed;
    DROP TABLE t;
    SELECT * FROM renamed)")) == Strings{"3\t1"});
  r.run(r.placed("DROP TABLE e; INSERT OVERWRITE LOCAL DIRECTORY '@/open' SELECT 4"));
  CHECK(r.sandbox.files("open") == Strings{"000000_0"});
}

TEST_CASE("a confined session cannot name a place outside its roots, however it is spelled") {
  Confined r;
  r.link("open/link", "closed");
  const std::string place =
      GENERATE("@/closed", "file://@/closed", "@/open/../closed", "@/open/link", "@/open/link/new",
               "@/opened", "@/", "@/warehouse/.skep-staging-1");
  for (const std::string statement : {
           "LOAD DATA LOCAL INPATH '?' INTO TABLE t",
           "LOAD DATA INPATH '?/row*' INTO TABLE t",
           "INSERT OVERWRITE LOCAL DIRECTORY '?' SELECT 1",
           "INSERT OVERWRITE DIRECTORY '?' SELECT 1",
           "CREATE EXTERNAL TABLE e (n INT) LOCATION '?'",
           "CREATE TEMPORARY TABLE e (n INT) LOCATION '?'",
           "CREATE TABLE e LOCATION '?' AS SELECT 1",
           "CREATE TABLE e STORED AS AVRO TBLPROPERTIES ('avro.schema.url' = '?/rows')",
           "ALTER TABLE t SET LOCATION '?'",
           "ALTER TABLE parts ADD PARTITION (p = 1) LOCATION '?'",
           "CREATE DATABASE d LOCATION '?'",
           "ALTER DATABASE default SET LOCATION '?'",
       }) {
    r.check_refused(absl::StrReplaceAll(statement, {{"?", place}}));
  }
  r.check_refused("ALTER TABLE parts ADD PARTITION (p = 1) LOCATION '../../closed'");
}

TEST_CASE("a link among a table's files or a pattern's matches leads no confined session out") {
  Confined r;
  const auto [name, target] = GENERATE(table<std::string, std::string>(
      {{"file", "closed/rows"}, {"directory", "closed"}, {"deep/file", "closed/rows"}}));
  r.link("warehouse/t/" + name, target);
  r.check_refused("SELECT * FROM t");
  r.check_refused("LOAD DATA LOCAL INPATH '@/warehouse/t/*' INTO TABLE parts PARTITION (p = 1)");
}

TEST_CASE("a confined session does not touch the files of a table that another put outside") {
  Confined r;
  r.run("CREATE TABLE other LIKE parts; INSERT INTO parts PARTITION (p = 1) VALUES (1)");
  r.move_table("t", "closed");
  hms::Partition partition = r.client().get_partitions_by_names("default", "parts", {"p=1"}).at(0);
  partition.sd.location = r.sandbox.location("closed/p=1");
  r.client().alter_partitions({partition});
  for (const char* statement :
       {"SELECT * FROM t", "INSERT INTO t VALUES (1)", "INSERT OVERWRITE TABLE t SELECT 1",
        "ANALYZE TABLE t COMPUTE STATISTICS", "ALTER TABLE t CONCATENATE", "TRUNCATE TABLE t",
        "ALTER TABLE t RENAME TO u", "DROP TABLE t PURGE", "SELECT * FROM parts",
        "INSERT INTO parts PARTITION (p = 1) VALUES (1)", "TRUNCATE TABLE parts",
        "ALTER TABLE parts DROP PARTITION (p = 1)", "DROP TABLE parts",
        "ALTER TABLE parts PARTITION (p = 1) RENAME TO PARTITION (p = 2)",
        "ALTER TABLE other EXCHANGE PARTITION (p = 1) WITH TABLE parts"}) {
    r.check_refused(statement);
  }
  r.run("DESCRIBE t; ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL' = 'TRUE'); DROP TABLE t");
  CHECK(r.sandbox.has("closed/rows"));
}

TEST_CASE("a confined session puts nothing in a database that is outside") {
  Confined r;
  hms::Database database;
  database.__set_name("d");
  database.__set_locationUri(r.sandbox.location("closed"));
  r.client().create_database(database);
  for (const char* statement : {"CREATE TABLE d.t (n INT)", "CREATE TABLE d.t AS SELECT 1",
                                "ALTER TABLE t RENAME TO d.t", "DROP DATABASE d CASCADE"})
    r.check_refused(statement);
}

TEST_CASE("the store and the files of the settings are refused inside a root too") {
  Confined r({"skep.store=sqlite:@/open/server/catalog.db", "skep.tls.key=@/open/keys/key.pem",
              "skep.hiveserver2.local.roots=@/open"});
  r.sandbox.write("open/keys/key.pem");
  r.link("open/innocent", "open/server/catalog.db");
  for (const std::string file : {"server/catalog.db", "server/catalog.db-wal", "server/cat*",
                                 "server", "keys/key.pem", "innocent"}) {
    r.check_refused("LOAD DATA LOCAL INPATH '@/open/" + file + "' INTO TABLE t");
  }
  r.check_refused("CREATE EXTERNAL TABLE e (line STRING) LOCATION '@/open'");
  r.check_refused("INSERT OVERWRITE LOCAL DIRECTORY '@/open/keys' SELECT 1");
}

TEST_CASE("by default the temporary directory is open, but not as a whole") {
  Confined r(Strings{});
  CHECK(r.run(r.placed("LOAD DATA LOCAL INPATH '@/open/rows' INTO TABLE t; SELECT * FROM t")) ==
        Strings{"1"});
  r.check_refused("CREATE EXTERNAL TABLE e (n INT) LOCATION '${system:java.io.tmpdir}'");
  r.check_refused(
      "CREATE EXTERNAL TABLE e (n INT) LOCATION '${system:java.io.tmpdir}/.skep-tables-a'");
}

TEST_CASE("SET neither lifts the confinement nor shows what is the server's") {
  Confined r({"skep.hiveserver2.local.roots=@/open", "skep.spark.password=sesame",
              "ldap.bindpw=sesame", "fs.s3a.secret.key=sesame", "hive.conf.hidden.list=hive.merge.",
              "hive.conf.restricted.list=mapred.job.tracker,hive.query."});
  for (const std::string key : {"skep.hiveserver2.local.roots", "hiveconf:skep.spark.sql",
                                "hive.query.timeout.seconds", "mapreduce.framework.name"})
    CHECK(r.error("SET " + key + "=0") != "no error");
  CHECK_THAT(r.error("RESET -d hive.query.timeout.seconds"), ContainsSubstring("restricted"));
  r.run(
      r.placed("SET hive.metastore.warehouse.dir=@/closed; SET hive.conf.restricted.list=;"
               "SET system:java.io.tmpdir=@/closed; SET system:skep.hiveserver2.local.roots=/"));
  r.check_refused("LOAD DATA LOCAL INPATH '@/closed/rows' INTO TABLE t");
  CHECK_THAT(r.error("SET hive.query.timeout.seconds=0"), ContainsSubstring("restricted"));

  for (const std::string key : {"skep.spark.password", "ldap.bindpw", "fs.s3a.secret.key",
                                "skep.store", "hive.merge.mapfiles"}) {
    CHECK(r.run("SET " + key) == Strings{key + "=***"});
    CHECK_THAT(r.error("SELECT '${hiveconf:" + key + "}'"), ContainsSubstring("secret"));
  }
  for (const std::string& line : r.run("SET -v")) CHECK_THAT(line, !ContainsSubstring("sesame"));
  CHECK_THAT(r.error("SET env:PATH"), ContainsSubstring("environment"));
  CHECK_THAT(r.error("SELECT '${env:PATH}'"), ContainsSubstring("environment"));
  CHECK(r.run("SET ldap.bindpw=mine; SELECT '${hiveconf:ldap.bindpw}'") == Strings{"mine"});
}

TEST_CASE("a table that is made like another does not get its password") {
  Confined r;
  r.run(R"(
    CREATE EXTERNAL TABLE m (n INT) STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler'
    WITH SERDEPROPERTIES ('mongo.uri' = 'mongodb://name:sesame@127.0.0.1:1/db.c'))");
  CHECK_THAT(r.error("CREATE EXTERNAL TABLE copy LIKE m"), ContainsSubstring("needs mongo.uri"));
}

TEST_CASE("DuckDB's own functions and statements are out of reach") {
  Confined r;
  for (const char* statement :
       {"SELECT * FROM read_csv('@/closed/rows')", "SELECT read_text('@/closed/rows')",
        "SELECT * FROM `@/closed/rows`", "SELECT getenv('PATH')",
        "SELECT current_setting('threads')", "COPY t TO '@/closed/copy'", "ATTACH '@/closed/db'",
        "INSTALL httpfs", "PRAGMA version"}) {
    CAPTURE(statement);
    CHECK(r.error(r.placed(statement)) != "no error");
  }
  CHECK(r.sandbox.files("closed") == Strings{"p=1/rows", "rows"});
}

}  // namespace skep::test
