#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "query/runner.h"
#include "query/session/session.h"

namespace skep::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("CONCATENATE keeps lines of text as they are") {
  const auto [format, lines] = GENERATE(table<std::string, std::string>({
      {"ROW FORMAT DELIMITED FIELDS TERMINATED BY ','", "1,N/A,extra\n\n2,12.345\n\\N\n\xe9\x01\n"},
      {"STORED AS JSONFILE", "{\"id\": 1, \"undeclared\": [1]}\n"},
  }));
  Runner r;
  r.run("CREATE TABLE t (id INT, amount DECIMAL(5,1)) " + format);
  r.sandbox.write("warehouse/t/a", lines);
  r.sandbox.write("warehouse/t/b", lines);
  r.run("ALTER TABLE t CONCATENATE");
  const Strings files = r.sandbox.files("warehouse/t");
  REQUIRE(files.size() == 1);
  CHECK(read_file(r.sandbox.path("warehouse/t") / files[0]) == lines + lines);
}

TEST_CASE("overwritten files that the trash could not take expire at a later write") {
  Runner r;
  for (const std::string end : {"until-1-a", "until-99999999999-b", "1-c"})
    r.sandbox.write("out/.skep-overwritten-" + end + "/old");
  r.run("INSERT OVERWRITE DIRECTORY '" + r.sandbox.path("out/new").string() + "' SELECT 1");
  CHECK(r.sandbox.files("out") == Strings{".skep-overwritten-1-c/old",
                                          ".skep-overwritten-until-99999999999-b/old",
                                          "new/000000_0"});
}

TEST_CASE("a reader whose files are replaced is told so") {
  Runner r;
  r.run("CREATE TABLE t AS SELECT 1 n");
  const query::Result open = r.session().execute("SELECT * FROM t");
  r.run("DROP TABLE t");
  CHECK_THROWS_WITH(open.rows->next(), ContainsSubstring("overwritten or dropped"));
}

TEST_CASE("CONCATENATE refuses a partition whose files may have newer columns") {
  Runner r;
  r.run(R"(
    CREATE TABLE t (a INT) PARTITIONED BY (p INT) STORED AS ORC;
    INSERT INTO t PARTITION (p = 1) VALUES (1);
    ALTER TABLE t ADD COLUMNS (b STRING);
    INSERT INTO t PARTITION (p = 1) VALUES (2, 'new'))");
  CHECK_THAT(r.error("ALTER TABLE t PARTITION (p = 1) CONCATENATE"),
             ContainsSubstring("not its table's"));
  CHECK(r.run("SELECT b FROM t WHERE a = 2") == Strings{"new"});
}

TEST_CASE("the branches of an insert may go to directories side by side") {
  Runner r;
  const std::string into = "INSERT OVERWRITE DIRECTORY '" + r.sandbox.path("out").string();
  for (const std::string n : {"1", "2"}) {
    r.run(absl::StrCat("FROM (SELECT ", n, " n) s ", into, "/a' SELECT n ", into, "/b' SELECT -n"));
    CHECK(r.sandbox.files("out") == Strings{"a/000000_0", "b/000000_0"});
    CHECK(read_file(r.sandbox.path("out/a/000000_0")) == n + "\n");
    CHECK(read_file(r.sandbox.path("out/b/000000_0")) == "-" + n + "\n");
  }
}

TEST_CASE("the branches of an insert may share a target") {
  Runner r;
  r.run(R"(
    CREATE TABLE n AS SELECT explode(array(1, 2, 3)) AS id;
    CREATE TABLE p (v INT) PARTITIONED BY (k INT);
    CREATE TABLE t (v INT);
    FROM n INSERT INTO p PARTITION (k = 1) SELECT id INSERT INTO p PARTITION (k = 1) SELECT id
           INSERT INTO t SELECT id INSERT INTO t SELECT id WHERE id = 1)");
  CHECK(r.run("SELECT count(*) FROM p") == Strings{"6"});
  CHECK(r.client().get_table("default", "t").parameters.at("numRows") == "4");
  CHECK_THAT(r.error("FROM n INSERT INTO t SELECT id INSERT OVERWRITE TABLE t SELECT id"),
             ContainsSubstring("twice"));
  CHECK(r.run("SELECT count(*) FROM t") == Strings{"4"});
}

TEST_CASE("the branches of a multi-insert see the same rows of a random source") {
  Runner r;
  r.run(R"(
    CREATE TABLE n AS SELECT posexplode(split(space(499), ' ')) AS (id, s);
    CREATE VIEW drawn AS SELECT id, rand() r FROM n;
    CREATE TABLE a (id INT); CREATE TABLE b (id INT))");
  for (const std::string source : {"FROM (SELECT id, rand() r FROM n) s", "FROM drawn",
                                   "WITH w AS (SELECT id, rand() r FROM n) FROM w",
                                   "FROM n LATERAL VIEW explode(array(rand())) e AS r",
                                   "FROM n JOIN (SELECT id k, r FROM drawn) d ON id = k"}) {
    CAPTURE(source);
    CHECK(r.run(source + R"(
      INSERT OVERWRITE TABLE a SELECT id WHERE r < 0.5
      INSERT OVERWRITE TABLE b SELECT id WHERE r >= 0.5;
      SELECT count(*), count(DISTINCT id) FROM (SELECT * FROM a UNION ALL SELECT * FROM b) u)") ==
          Strings{"500\t500"});
  }
}

TEST_CASE("a source that is kept for a multi-insert keeps its bytes, and others are still pruned") {
  Runner r;
  r.sandbox.write("data/file", "\xFF\1\xFE\n");
  r.run("CREATE EXTERNAL TABLE t (s STRING, a ARRAY<STRING>) LOCATION '" +
        r.sandbox.location("data") + R"(';
    CREATE TABLE u LIKE t;
    CREATE TABLE p (n INT) PARTITIONED BY (k INT);
    INSERT INTO p PARTITION (k = 1) VALUES (1);
    SET hive.mapred.mode=strict;
    FROM (SELECT * FROM t LIMIT 1) one JOIN p
    INSERT INTO u SELECT s, a WHERE k = 1 INSERT INTO u SELECT s, a WHERE k = 1)");
  CHECK(r.run("SELECT hex(s), hex(a[0]) FROM u") == Strings{"FF\tFE", "FF\tFE"});
}

TEST_CASE("auto.purge keeps overwritten files out of the trash") {
  Runner r;
  r.run(R"(
    CREATE TABLE t (a STRING) TBLPROPERTIES ('auto.purge' = 'true');
    INSERT INTO t VALUES ('secret');
    INSERT OVERWRITE TABLE t VALUES ('x'))");
  CHECK(r.sandbox.files("warehouse").size() == 1);
  CHECK(r.run("SELECT * FROM t") == Strings{"x"});
}

TEST_CASE("a file that is loaded through a link is the table's own") {
  Runner r;
  r.sandbox.write("original", "1\n");
  std::filesystem::create_symlink("original", r.sandbox.path("latest"));
  r.run("CREATE TABLE t (a INT); LOAD DATA INPATH '" + r.sandbox.path("latest").string() +
        "' INTO TABLE t");
  r.sandbox.write("original", "9\n");
  CHECK(r.run("SELECT * FROM t") == Strings{"1"});
}

}  // namespace skep::test
