#include <absl/strings/str_join.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "query/runner.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Parameters = std::map<std::string, std::string>;

Strings columns(const hms::StorageDescriptor& storage) {
  Strings texts;
  for (const auto& column : storage.cols) texts.push_back(column.name + " " + column.type);
  return texts;
}

std::string text(Runner& runner, const std::string& script) {
  return absl::StrJoin(runner.run(script), "\n");
}

hms::Table table(Runner& runner, const std::string& name) {
  return runner.client().get_table("default", name);
}

TEST_CASE("a table is stored as Hive stores it") {
  Runner r;
  r.run(R"(CREATE EXTERNAL TABLE T (A INT COMMENT 'first', b MAP<STRING, ARRAY<DECIMAL>>)
           COMMENT 'about' PARTITIONED BY (day DATE) CLUSTERED BY (a) SORTED BY (a DESC) INTO 4 BUCKETS
           SKEWED BY (a) ON (1, 2) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t')");
  hms::Table stored = table(r, "t");
  stored.parameters.erase("transient_lastDdlTime");
  CHECK(stored.tableType == "EXTERNAL_TABLE");
  CHECK(stored.parameters == Parameters{{"EXTERNAL", "TRUE"},
                                        {"SORTBUCKETCOLSPREFIX", "TRUE"},
                                        {"bucketing_version", "2"},
                                        {"comment", "about"}});
  CHECK(columns(stored.sd) == Strings{"a int", "b map<string,array<decimal(10,0)>>"});
  CHECK(stored.sd.cols[0].comment == "first");
  CHECK(stored.sd.serdeInfo.parameters ==
        Parameters{{"field.delim", "\t"}, {"serialization.format", "\t"}});
  CHECK(stored.sd.inputFormat == "org.apache.hadoop.mapred.TextInputFormat");
  CHECK(stored.sd.numBuckets == 4);
  CHECK(stored.sd.sortCols.at(0).order == 0);
  CHECK(stored.sd.skewedInfo.skewedColValues == std::vector<Strings>{{"1"}, {"2"}});
}

TEST_CASE("SHOW CREATE TABLE gives a statement that makes the same table") {
  const std::string definition = GENERATE(
      "(a INT)",
      "(`select` STRUCT<`from`:INT,x:ARRAY<CHAR(3)>> COMMENT 'it\\'s; \\\\') STORED AS ORC",
      "(a INT, `order` STRING) COMMENT 'two\\nlines' PARTITIONED BY (p INT COMMENT 'x') CLUSTERED "
      "BY "
      "(`order`) SORTED BY (a) INTO 2 BUCKETS SKEWED BY (a, `order`) ON ((1, 'x')) STORED AS "
      "DIRECTORIES ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\001' ESCAPED BY '\\\\'");
  CAPTURE(definition);
  Runner r;
  const std::string statement = text(r, "CREATE TABLE t " + definition + "; SHOW CREATE TABLE t");
  const hms::Table before = table(r, "t");
  r.run("DROP TABLE t;" + statement);
  CHECK(table(r, "t").sd == before.sd);
  CHECK(table(r, "t").partitionKeys == before.partitionKeys);
  CHECK(text(r, "SHOW CREATE TABLE t") == statement);
}

TEST_CASE("DESCRIBE has Hive's layout") {
  Runner r;
  r.run(
      "CREATE TABLE t (id INT COMMENT 'one\\ntwo', s STRUCT<x:ARRAY<INT>>) PARTITIONED BY (day "
      "STRING)");
  CHECK(r.run("DESC t") == Strings{
                               "id                  \tint                 \tone                 ",
                               "                    \t                    \ttwo                 ",
                               "s                   \tstruct<x:array<int>>\t                    ",
                               "day                 \tstring              \t                    ",
                               "\t \t ",
                               "# Partition Information\t \t ",
                               "# col_name            \tdata_type           \tcomment             ",
                               "day                 \tstring              \t                    ",
                           });
  CHECK(r.run("DESCRIBE t s.x.$elem$") ==
        Strings{"$elem$              \tint                 \tfrom deserializer   "});
  CHECK_THAT(text(r, "DESCRIBE FORMATTED t"),
             ContainsSubstring("\nTable Type:         \tMANAGED_TABLE       \t \n"
                               "Table Parameters:\t \t \n\tbucketing_version   \t2    "));
  CHECK_THAT(
      text(r, "ALTER TABLE t ADD PARTITION (day = 'x'); DESC EXTENDED t PARTITION (day = 'x')"),
      ContainsSubstring("Detailed Partition Information\tPartition(values:[x], dbName:default"));
}

TEST_CASE("no description shows a password") {
  Runner r;
  r.run(
      R"(CREATE EXTERNAL TABLE m (a STRING) STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler'
           TBLPROPERTIES ('mongo.uri' = 'mongodb://name:hunter2@host.invalid/db.c'))");
  for (const char* statement : {"SHOW CREATE TABLE m", "SHOW TBLPROPERTIES m", "DESC FORMATTED m",
                                "DESC EXTENDED m", "SHOW TBLPROPERTIES m ('mongo.uri')"}) {
    CHECK_THAT(text(r, statement), ContainsSubstring("name:***@") && !ContainsSubstring("hunter2"));
  }
  r.run("ALTER TABLE m SET TBLPROPERTIES ('fs.s3a.access.key' = 'x', 'key1' = 'x')");
  CHECK(r.run("SHOW TBLPROPERTIES m ('fs.s3a.access.key')") == Strings{"***\t "});
  CHECK(r.run("SHOW TBLPROPERTIES m ('key1')") == Strings{"x\t "});
}

TEST_CASE("databases are made, changed, listed and dropped") {
  Runner r;
  r.run(
      R"(CREATE DATABASE d COMMENT 'c' WITH DBPROPERTIES ('a' = '1'); CREATE SCHEMA IF NOT EXISTS d;
           ALTER DATABASE d SET DBPROPERTIES ('b' = '2'); ALTER DATABASE d SET OWNER ROLE Admins;
           USE d; CREATE TABLE t (a INT); CREATE VIEW v AS SELECT a FROM t; USE default)");
  CHECK(r.run("DESCRIBE DATABASE EXTENDED d") ==
        Strings{"d\tc\t" + r.sandbox.location("warehouse/d.db") + "\tAdmins\tROLE\t{a=1, b=2}"});
  CHECK(r.run("SHOW DATABASES LIKE 'd|x*'") == Strings{"d"});
  CHECK(r.run("SHOW TABLES IN d") == Strings{"t", "v"});
  CHECK(r.run("SHOW VIEWS IN d") == Strings{"v"});
  CHECK_THAT(r.error("DROP DATABASE d"), ContainsSubstring("not empty"));
  CHECK(r.run("DROP DATABASE d CASCADE; DROP DATABASE IF EXISTS d; SHOW DATABASES") ==
        Strings{"default"});
}

TEST_CASE("a temporary table hides another, and its files go with it") {
  Runner r;
  r.run(
      "CREATE TABLE t (a INT); INSERT INTO t VALUES (1); CREATE TEMPORARY TABLE t AS SELECT 2 AS "
      "b");
  CHECK(r.run("SELECT b FROM t") == Strings{"2"});
  CHECK(r.run("SHOW TABLES") == Strings{"t"});
  CHECK(r.run("TRUNCATE TABLE t; SELECT b FROM t").empty());
  CHECK(r.run("DROP TABLE t; SELECT a FROM t") == Strings{"1"});
}

TEST_CASE("LIKE copies the shape, and not the place or the kind") {
  Runner r;
  r.run(R"(CREATE EXTERNAL TABLE a (x INT) PARTITIONED BY (p STRING) STORED AS ORC
           TBLPROPERTIES ('orc.compress' = 'SNAPPY', 'note' = 'n');
           CREATE TABLE b LIKE a; CREATE TABLE c LIKE a STORED AS PARQUET)");
  const hms::Table copy = table(r, "b");
  CHECK(copy.tableType == "MANAGED_TABLE");
  CHECK(copy.sd.location == r.sandbox.location("warehouse/b"));
  CHECK(copy.sd.serdeInfo == table(r, "a").sd.serdeInfo);
  CHECK(copy.partitionKeys == table(r, "a").partitionKeys);
  CHECK(copy.parameters.contains("orc.compress"));
  CHECK_FALSE(copy.parameters.contains("note"));
  CHECK_THAT(table(r, "c").sd.inputFormat, ContainsSubstring("Parquet"));
}

TEST_CASE("an Avro table takes its columns from its schema") {
  Runner r;
  r.run(R"(CREATE TABLE t STORED AS AVRO TBLPROPERTIES ('avro.schema.literal' =
           '{"type":"record","name":"r","fields":[{"name":"Id","type":["null","long"]}]}'))");
  CHECK(columns(table(r, "t").sd) == Strings{"id bigint"});
  CHECK(
      r.run(
          "ALTER TABLE t ADD COLUMNS (s STRING); INSERT INTO t VALUES (1, 'x'); SELECT * FROM t") ==
      Strings{"1\tx"});
}

TEST_CASE("views keep their names and their meaning") {
  Runner r;
  r.run(R"(CREATE TABLE t (a INT, b STRING); INSERT INTO t VALUES (1, 'x');
           CREATE VIEW v (n, p) PARTITIONED ON (p) AS SELECT a + 1, b FROM t;
           ALTER VIEW v ADD PARTITION (p = 'x'))");
  CHECK(r.run("SELECT n, p FROM v") == Strings{"2\tx"});
  CHECK(r.run("SHOW PARTITIONS v") == Strings{"p=x"});
  CHECK_THAT(r.error("ALTER VIEW v AS SELECT a FROM t"), ContainsSubstring("has partitions"));
  r.run("ALTER VIEW v DROP PARTITION (p = 'x'); DROP VIEW v; CREATE VIEW v AS SELECT b FROM t");
  CHECK(r.run("CREATE OR REPLACE VIEW v AS SELECT * FROM t; ALTER TABLE t ADD COLUMNS (c INT);"
              "ALTER VIEW v RENAME TO w; SELECT * FROM w") == Strings{"1\tx"});
}

TEST_CASE("a change of columns reaches partitions only with CASCADE") {
  Runner r;
  r.run(
      R"(CREATE TABLE t (a STRING, b STRING) PARTITIONED BY (p INT); ALTER TABLE t ADD PARTITION (p = 1);
           ALTER TABLE t ADD COLUMNS (c STRING); ALTER TABLE t CHANGE a z STRING AFTER c)");
  const auto partition = [&] { return r.client().get_partition("default", "t", "p=1").sd; };
  CHECK(columns(table(r, "t").sd) == Strings{"b string", "c string", "z string"});
  CHECK(columns(partition()) == Strings{"a string", "b string"});
  r.run("ALTER TABLE t CHANGE COLUMN z z STRING FIRST CASCADE");
  CHECK(columns(partition()) == Strings{"z string", "b string", "c string"});
  r.run("ALTER TABLE t PARTITION (p = 1) REPLACE COLUMNS (y STRING)");
  CHECK(columns(partition()) == Strings{"y string"});
}

TEST_CASE("DROP PARTITION compares in the key's type") {
  const auto [clauses, left] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"PARTITION (n < 10)", "n=10/s=a n=__HIVE_DEFAULT_PARTITION__/s=a"},
      {"PARTITION (n >= '9', s = 'a')", "n=9/s=b n=__HIVE_DEFAULT_PARTITION__/s=a"},
      {"PARTITION (n != 9), PARTITION (s > 'a')", "n=9/s=a n=__HIVE_DEFAULT_PARTITION__/s=a"},
      {"PARTITION (n = '__HIVE_DEFAULT_PARTITION__')", "n=10/s=a n=9/s=a n=9/s=b"},
      {"PARTITION (n <> '__HIVE_DEFAULT_PARTITION__')", "n=__HIVE_DEFAULT_PARTITION__/s=a"},
      {"PARTITION (n <= -1)", "n=10/s=a n=9/s=a n=9/s=b n=__HIVE_DEFAULT_PARTITION__/s=a"},
  }));
  CAPTURE(clauses);
  Runner r;
  r.run(R"(CREATE TABLE t (a INT) PARTITIONED BY (n INT, s STRING);
           ALTER TABLE t ADD PARTITION (n = '09', s = 'a') PARTITION (s = 'b', n = 9)
           PARTITION (n = 10, s = 'a') PARTITION (n = '__HIVE_DEFAULT_PARTITION__', s = 'a'))");
  CHECK(absl::StrJoin(r.run("ALTER TABLE t DROP " + clauses + "; SHOW PARTITIONS t"), " ") == left);
}

TEST_CASE("a key changes its type only to one that fits every partition") {
  Runner r;
  r.run(
      "CREATE TABLE t (a INT) PARTITIONED BY (p STRING); INSERT INTO t PARTITION (p = '300') "
      "VALUES (1)");
  CHECK_THAT(r.error("ALTER TABLE t PARTITION COLUMN (p DATE)"), ContainsSubstring("p=300"));
  CHECK(r.run("ALTER TABLE t PARTITION COLUMN (p INT); SELECT p + 1 FROM t WHERE p > 9") ==
        Strings{"301"});
}

TEST_CASE("rows follow their partition, and TRUNCATE takes only those it names") {
  Runner r;
  r.run("CREATE TABLE t (a INT) PARTITIONED BY (p STRING); CREATE TABLE u LIKE t");
  r.sandbox.write("warehouse/t/p=a%2Fb/f", "1\n");
  r.sandbox.write("warehouse/t/P=c/f", "2\n");
  r.sandbox.write("warehouse/t/stray/f", "3\n");
  CHECK(r.run("MSCK TABLE t") == Strings{"Partitions not in metastore:\tt:p=a%2Fb\tt:p=c"});
  CHECK(r.run("SHOW PARTITIONS t").empty());
  r.run("MSCK REPAIR TABLE t; ALTER TABLE t PARTITION (p = 'a/b') RENAME TO PARTITION (p = 'd')");
  CHECK(r.run("TRUNCATE TABLE t PARTITION (p = 'c'); SELECT * FROM t") == Strings{"1\td"});
  CHECK(r.run("ALTER TABLE u EXCHANGE PARTITION (p = 'd') WITH TABLE t; SELECT * FROM u") ==
        Strings{"1\td"});
  CHECK(r.run("MSCK REPAIR TABLE t SYNC PARTITIONS; SHOW PARTITIONS t") == Strings{"p=c"});
  std::filesystem::remove_all(r.sandbox.path("warehouse/t/P=c"));
  CHECK(r.run("MSCK REPAIR TABLE t SYNC PARTITIONS; SHOW PARTITIONS t").empty());
  CHECK(r.run("TRUNCATE TABLE u; SELECT * FROM u").empty());
}

TEST_CASE("ANALYZE stores exact statistics, and a change that spoils them removes them") {
  Runner r;
  r.run(R"(CREATE TABLE t (n INT, s STRING, d DECIMAL(6,2), b BOOLEAN, l ARRAY<INT>)
           PARTITIONED BY (p INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
           ALTER TABLE t ADD PARTITION (p = 1) PARTITION (p = 2))");
  r.sandbox.write("warehouse/t/p=1/f", "5,abc,-1.29,true\n-7,abc,1.28,false\n,\\N,,true\n");
  r.run("ANALYZE TABLE t PARTITION (p) COMPUTE STATISTICS FOR COLUMNS");
  const auto parameters = [&](const char* name) {
    return r.client().get_partition("default", "t", name).parameters;
  };
  CHECK(parameters("p=1")["numRows"] == "3");
  CHECK(parameters("p=2")["numRows"] == "0");
  CHECK_THAT(parameters("p=1")["COLUMN_STATS_ACCURATE"],
             ContainsSubstring(R"("BASIC_STATS":"true")"));
  const auto data = [&](const char* column) {
    return r.client().get_statistics({"default", "t", "p=1"}, {column}).at(0).statsData;
  };
  CHECK(data("n").longStats.lowValue == -7);
  CHECK(data("n").longStats.numNulls == 1);
  CHECK(data("s").stringStats.numDVs == 1);
  CHECK(data("s").stringStats.maxColLen == 3);
  CHECK(data("b").booleanStats.numTrues == 2);
  CHECK(data("d").decimalStats.lowValue.unscaled == "\xFF\x7F");
  CHECK(data("d").decimalStats.highValue.unscaled == std::string{'\0', '\x80'});
  CHECK_THAT(r.run("DESCRIBE FORMATTED t PARTITION (p = 1) d").at(2),
             ContainsSubstring("\t-1.29 "));

  r.sandbox.write("warehouse/t/p=1/g", "1\n");
  r.run("ANALYZE TABLE t PARTITION (p = 1) COMPUTE STATISTICS NOSCAN");
  CHECK(parameters("p=1")["numFiles"] == "2");
  CHECK_FALSE(parameters("p=1").contains("numRows"));
  r.run("ALTER TABLE t PARTITION (p = 2) SET LOCATION '" + r.sandbox.location("other") + "'");
  CHECK_FALSE(parameters("p=2").contains("numRows"));
  r.run("ANALYZE TABLE t COMPUTE STATISTICS");
  CHECK(parameters("p=1")["numRows"] == "4");
  r.run("ALTER TABLE t SET TBLPROPERTIES ('skip.header.line.count' = '1')");
  CHECK_FALSE(parameters("p=1").contains("numRows"));
}

TEST_CASE("constraints are kept and shown") {
  Runner r;
  r.run(R"(CREATE TABLE p (id INT, CONSTRAINT pk PRIMARY KEY (id) DISABLE NOVALIDATE RELY);
           CREATE TABLE c (id INT NOT NULL, n INT DEFAULT 1 + 2, CHECK (n > 0) DISABLE);
           ALTER TABLE c ADD CONSTRAINT fk FOREIGN KEY (id) REFERENCES p (id) DISABLE)");
  const auto all = r.client().get_constraints("default", "c");
  CHECK(all.defaultConstraints.at(0).expression == "1 + 2");
  CHECK(all.notNullConstraints.at(0).enable);
  CHECK_FALSE(all.checkConstraints.at(0).enable);
  CHECK_THAT(text(r, "DESC FORMATTED c"), ContainsSubstring("Parent Column Name:default.p.id"));
  r.run("ALTER TABLE c DROP CONSTRAINT fk");
  CHECK(r.client().get_constraints("default", "c").foreignKeys.empty());
}

TEST_CASE("a table's kind follows its EXTERNAL property") {
  Runner r;
  r.run("CREATE TABLE t (a INT); ALTER TABLE t SET TBLPROPERTIES ('external' = 'true')");
  CHECK(table(r, "t").tableType == "EXTERNAL_TABLE");
  r.run("ALTER TABLE t UNSET TBLPROPERTIES ('EXTERNAL')");
  CHECK(table(r, "t").tableType == "MANAGED_TABLE");
}

TEST_CASE("UPDATE STATISTICS changes those that it names") {
  Runner r;
  r.run(R"(
    CREATE TABLE t (n DECIMAL(5,2), s STRING) PARTITIONED BY (p INT);
    INSERT INTO t PARTITION (p = 1) VALUES (1.5, 'a'), (NULL, 'b');
    ANALYZE TABLE t PARTITION (p = 1) COMPUTE STATISTICS FOR COLUMNS n;
    ALTER TABLE t PARTITION (p = 1) UPDATE STATISTICS FOR COLUMN n SET ('highValue' = '7.25');
    ALTER TABLE t PARTITION (p = 1) UPDATE STATISTICS FOR COLUMN s SET ('avgColLen' = '2.5');
    ALTER TABLE t PARTITION (p = 1) UPDATE STATISTICS SET ('numRows' = '99'))");
  const auto of = [&](const std::string& column) {
    return r.client().get_statistics({"default", "t", "p=1"}, {column}).at(0).statsData;
  };
  CHECK(of("n").decimalStats.highValue.unscaled == "\x02\xD5");
  CHECK(of("n").decimalStats.numNulls == 1);
  CHECK(of("s").stringStats.avgColLen == 2.5);
  CHECK(
      r.client().get_partitions_by_names("default", "t", {"p=1"}).at(0).parameters.at("numRows") ==
      "99");
}

TEST_CASE("SHOW LOCKS lists those of everything, or of one database, table or partition") {
  Runner r;
  r.run("CREATE TABLE t (a INT) PARTITIONED BY (p INT); CREATE TABLE u (a INT)");
  const Lock held = r.client().lock({"default", "t", "p=1"});
  for (const std::string subject : {"", "DATABASE default", "t EXTENDED", "t PARTITION (p = 1)"}) {
    const Strings rows = r.run("SHOW LOCKS " + subject);
    REQUIRE(rows.size() == 2);
    CHECK_THAT(rows[1], ContainsSubstring("\tdefault\tt\tp=1\tACQUIRED\t"));
  }
  CHECK(r.run("SHOW LOCKS u").size() == 1);
}

TEST_CASE("wrong DDL is refused with its cause") {
  Runner r;
  r.run(R"(CREATE TABLE t (a INT) PARTITIONED BY (p INT, q DATE); CREATE VIEW v AS SELECT a FROM t;
           CREATE EXTERNAL TABLE e (a INT, b INT) STORED AS ORC; DROP TABLE missing)");
  const std::map<std::string, std::string> causes = {
      {"CREATE TABLE t (a INT)", "default.t already exists"},
      {"CREATE TABLE x (a INT, A INT)", "Duplicate column name: a"},
      {"CREATE TABLE x (a INT) PARTITIONED BY (a INT)", "repeated in partitioning"},
      {"CREATE TABLE x (a INT) PARTITIONED BY (p ARRAY<INT>)", "primitive"},
      {"CREATE TABLE x", "needs a list of columns"},
      {"CREATE TABLE x (a INT) STORED AS PAPER", "paper"},
      {"CREATE TABLE x (a INT) STORED BY 'my.Handler'", "my.Handler"},
      {"CREATE TABLE x (a INT) CLUSTERED BY (b) INTO 2 BUCKETS", "Invalid column reference b"},
      {"CREATE TABLE x (a INT) TBLPROPERTIES ('transactional' = 'true')", "ACID"},
      {"CREATE TABLE x (a INT PRIMARY KEY)", "DISABLE"},
      {"CREATE TABLE x AS SELECT NULL AS n", "void"},
      {"CREATE TABLE none.x (a INT)", "Database does not exist: none"},
      {"CREATE TEMPORARY TABLE x LIKE t", "temporary"},
      {"CREATE VIEW x (a, b) AS SELECT 1", "names 2 columns"},
      {"CREATE OR REPLACE VIEW t AS SELECT 1", "is a table"},
      {"CREATE TEMPORARY FUNCTION f AS 'my.F'", "CREATE TEMPORARY FUNCTION"},
      {"CREATE MATERIALIZED VIEW m AS SELECT 1", "MATERIALIZED VIEW"},
      {"DROP TABLE v", "Cannot drop a view"},
      {"DROP VIEW t", "Cannot drop a base table"},
      {"ALTER TABLE v RENAME TO w", "use ALTER VIEW"},
      {"ALTER TABLE t ADD PARTITION (p = 1)", "q of default.t needs a value"},
      {"ALTER TABLE t ADD PARTITION (p = 'x', q = '2024-01-01')", "cannot be 'x'"},
      {"ALTER TABLE t DROP PARTITION (a = 1)", "a is not a partition column"},
      {"ALTER TABLE t DROP PARTITION (p)", "needs a value"},
      {"ALTER TABLE t PARTITION (p = 1) SET FILEFORMAT ORC", "Partition not found"},
      {"ALTER TABLE t ADD COLUMNS (p INT)", "repeated"},
      {"ALTER TABLE t UNSET TBLPROPERTIES ('x')", "no property x"},
      {"ALTER TABLE t COMPACT 'major'", "COMPACT"},
      {"ALTER TABLE e CHANGE b b INT FIRST", "ORC"},
      {"ALTER TABLE e SET FILEFORMAT TEXTFILE", "ORC"},
      {"TRUNCATE TABLE e", "non-managed"},
      {"SHOW PARTITIONS e", "not a partitioned table"},
      {"SHOW TABLES IN none", "Database does not exist"},
      {"SHOW COMPACTIONS", "SHOW COMPACTIONS"},
      {"ALTER TABLE e UPDATE STATISTICS SET ('numFiles' = '1')", "Only numRows"},
      {"ALTER TABLE e UPDATE STATISTICS SET ('numRows' = 'many')", "not a bigint"},
      {"ALTER TABLE e UPDATE STATISTICS FOR COLUMN b SET ('numTrues' = '1')", "no statistic"},
      {"DESCRIBE t b", "Invalid column reference b"},
  };
  for (const auto& [statement, cause] : causes) {
    CAPTURE(statement);
    CHECK_THAT(r.error(statement), ContainsSubstring(cause));
  }
  CHECK(r.run("SHOW TABLES") == Strings{"e", "t", "v"});
}

}  // namespace
}  // namespace skep::test
