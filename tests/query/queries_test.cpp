#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "query/runner.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Cases = std::vector<std::pair<std::string, Strings>>;

constexpr const char* kTables = R"(
  CREATE TABLE t (k INT, v STRING);
  INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'c'), (NULL, 'd');
  CREATE TABLE u (k STRING, w DOUBLE);
  INSERT INTO u VALUES ('2', 0.5), ('3', 1.5))";

void check(const Cases& cases) {
  Runner runner;
  runner.run(kTables);
  for (const auto& [sql, rows] : cases) {
    CAPTURE(sql);
    CHECK(runner.run(sql) == rows);
  }
}

}  // namespace

TEST_CASE("rows are sorted with nulls first, by aliases, positions and other columns") {
  check({{"SELECT v FROM t ORDER BY k, v DESC", {"d", "a", "c", "b"}},
         {"SELECT v FROM t ORDER BY k DESC, 1 LIMIT 1, 2", {"c", "a"}},
         {"SELECT -k AS k FROM t ORDER BY k NULLS LAST", {"-2", "-2", "-1", "NULL"}},
         {"SELECT DISTINCT k + 1 FROM t ORDER BY t.k + 1 DESC", {"3", "2", "NULL"}},
         {"FROM t SELECT v CLUSTER BY v", {"a", "b", "c", "d"}}});
}

TEST_CASE("joins and subqueries compare as Hive does") {
  check({{"SELECT v, w FROM t JOIN u ON t.k = u.k ORDER BY v", {"b\t0.5", "c\t0.5"}},
         {"SELECT * FROM u LEFT SEMI JOIN t ON t.k = u.k", {"2\t0.5"}},
         {"SELECT count(*), count(v), count(w) FROM t FULL JOIN u ON t.k = u.k", {"5\t4\t3"}},
         {"SELECT * FROM t a JOIN t b USING (v) WHERE a.k = 1", {"a\t1\t1"}},
         {"SELECT k FROM u WHERE k NOT IN (SELECT k FROM t)", {}},
         {"SELECT k FROM u WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.k = u.k)", {"3"}},
         {"SELECT (SELECT max(v) FROM t WHERE k = u.k) FROM u ORDER BY w", {"c", "NULL"}},
         {"WITH a AS (SELECT * FROM u), u AS (SELECT max(w) FROM u) SELECT * FROM a", {"1.5"}},
         {"WITH a AS (SELECT 1 x), t AS (SELECT x + 1 y FROM a) SELECT * FROM t, a", {"2\t1"}}});
}

TEST_CASE("set operations widen their columns") {
  check({{"SELECT k FROM t UNION SELECT w FROM u ORDER BY k", {"NULL", "0.5", "1.0", "1.5", "2.0"}},
         {"SELECT k FROM t EXCEPT ALL SELECT 2 ORDER BY k", {"NULL", "1", "2"}},
         {"SELECT 100 x UNION ALL SELECT 1.5 ORDER BY x", {"1.5", "100.0"}},
         {"SELECT k FROM t INTERSECT SELECT 2", {"2"}}});
}

TEST_CASE("groups, grouping sets and windows") {
  check({{"SELECT k + 1, count(*) n FROM t GROUP BY t.k + 1 HAVING n > 1", {"3\t2"}},
         {"SELECT count(*), sum(k) FROM t WHERE false", {"0\tNULL"}},
         {"SELECT k, grouping__id, count(*) FROM t GROUP BY k WITH ROLLUP ORDER BY 2, 1",
          {"NULL\t0\t1", "1\t0\t1", "2\t0\t2", "NULL\t1\t4"}},
         {"SELECT k, v FROM t WHERE k = 2 GROUP BY k, v GROUPING SETS (k)", {"2\tNULL"}},
         {"SELECT sum(count(*)) OVER (ORDER BY k) s FROM t GROUP BY k ORDER BY s", {"1", "2", "4"}},
         {"SELECT max(v) m, rank() OVER (ORDER BY m DESC) FROM t GROUP BY k ORDER BY m",
          {"a\t3", "c\t2", "d\t1"}},
         {"SELECT count(*) OVER w FROM t WINDOW w AS (ORDER BY k RANGE 1 PRECEDING) ORDER BY v",
          {"1", "3", "3", "1"}}});
}

TEST_CASE("groups, distinct rows and windows come in the order of their keys") {
  check({{"SELECT count(*) FROM t GROUP BY -k", {"1", "2", "1"}},
         {"SELECT * FROM (SELECT DISTINCT -k FROM t LIMIT 2) a", {"NULL", "-2"}},
         {"SELECT v, rank() OVER (PARTITION BY k ORDER BY v DESC) FROM t",
          {"d\t1", "a\t1", "c\t1", "b\t2"}}});
}

TEST_CASE("a constant decimal loses its last zeros where Hive would need no job") {
  check({{"SELECT round(1.5, 3)", {"1.500"}},
         {"SET hive.fetch.task.conversion=minimal; SELECT round(1.5, 3), 10.0 / 5", {"1.5\t2"}},
         {"SELECT round(1.5, 3), v FROM t LIMIT 1", {"1.5\ta"}},
         {"SELECT round(1.5, 3) FROM t WHERE k = 1", {"1.500"}},
         {"SET hive.fetch.task.conversion=more; SELECT round(1.5, 3), k / 2.5 FROM t WHERE k = 1",
          {"1.5\t0.400000"}},
         {"SELECT * FROM (SELECT round(1.5, 3) x) a", {"1.5"}},
         {"SELECT round(1.5, 3), count(*) FROM t", {"1.500\t4"}},
         {"SELECT round(1.5, 3) FROM t ORDER BY k LIMIT 1", {"1.500"}},
         {"CREATE TABLE c AS SELECT round(1.5, 3) x; SELECT * FROM c", {"1.500"}}});
}

TEST_CASE("a sample by bucket has the rows whose keys hash to it") {
  check({{"CREATE TABLE n AS "
          "SELECT posexplode(split(space(9), ' ')) AS (a, s);"
          "ALTER TABLE n SET TBLPROPERTIES ('bucketing_version' = '1');"
          "SELECT x.a FROM n TABLESAMPLE (BUCKET 2 OUT OF 4 ON x.a) x",
          {"1", "5", "9"}},
         {"ALTER TABLE n CLUSTERED BY (a) INTO 2 BUCKETS;"
          "SELECT a FROM n TABLESAMPLE (BUCKET 1 OUT OF 5) WHERE a > 0",
          {"5"}},
         {"SELECT count(*) FROM n TABLESAMPLE (BUCKET 1 OUT OF 1 ON rand())", {"10"}},
         {"SELECT count(*) > 0, min((murmur_hash(v) & 2147483647) % 2) "
          "FROM t TABLESAMPLE (BUCKET 2 OUT OF 2 ON v)",
          {"true\t1"}}});
}

TEST_CASE("collect_list keeps the order of a sorted subquery that many threads read") {
  Runner runner;
  CHECK(runner.run(R"(
    SELECT count(*) FROM (
      SELECT collect_list(n) all_n FROM (
        SELECT p * 7919L % 400009 n FROM (SELECT posexplode(split(space(400000), ' ')) AS (p, s)) a
        DISTRIBUTE BY n % 3 SORT BY n) b
      GROUP BY n % 3) c
    WHERE all_n = sort_array(all_n))") == Strings{"3"});
}

TEST_CASE("a random value is drawn once for each row") {
  Runner runner;
  runner.run("CREATE VIEW n AS SELECT posexplode(split(space(998), ' ')) AS (id, s)");
  for (const char* sql :
       {"SELECT count(*) = 999 FROM n WHERE cast(rand() * 2 AS INT) IN (0, 1)",
        "SELECT count(CASE int(rand() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END) = 999 FROM n",
        "SELECT min(r) > 0.5 FROM (SELECT id, rand() r FROM n GROUP BY id HAVING r > 0.5) a",
        "SELECT r > 0.9 FROM (SELECT rand() r FROM n ORDER BY -r LIMIT 1) a",
        "SELECT count(DISTINCT r) = 999 FROM (SELECT uuid() r FROM n) a"}) {
    CAPTURE(sql);
    CHECK(runner.run(sql) == Strings{"true"});
  }
}

TEST_CASE("only a Parquet table prints the case of its struct's fields") {
  check({{"CREATE TABLE a (s STRUCT<Zip:INT>) STORED AS PARQUET; INSERT INTO a SELECT struct(1);"
          "SELECT s, s.ZIP FROM a",
          {"{\"Zip\":1}\t1"}},
         {"CREATE TABLE b STORED AS ORC AS SELECT * FROM a; SELECT * FROM b", {"{\"zip\":1}"}},
         {"SELECT count(DISTINCT s) FROM (SELECT s FROM a UNION ALL SELECT s FROM b) c", {"1"}}});
}

TEST_CASE("generators make rows") {
  check(
      {{"SELECT explode(map('a', 1)) AS (x, y)", {"a\t1"}},
       {"SELECT k, x.p, e FROM u LATERAL VIEW posexplode(array(w, 9D)) x AS p, e WHERE k = 2",
        {"2\t0\t0.5", "2\t1\t9.0"}},
       {"SELECT k, e FROM u LATERAL VIEW OUTER explode(array()) x AS e", {"2\tNULL", "3\tNULL"}}});
}

TEST_CASE("a view keeps its meaning in another database and after its table grows") {
  check(
      {{"CREATE VIEW both_sides AS SELECT * FROM u WHERE w > 1; ALTER TABLE u ADD COLUMNS (z INT);"
        "CREATE DATABASE other; USE other; CREATE TABLE u (q INT); SELECT * FROM "
        "default.both_sides",
        {"3\t1.5"}}});
}

TEST_CASE("a wrong query is refused with its place and cause") {
  Runner runner;
  runner.run(kTables);
  for (const auto& [sql, cause] : std::vector<std::pair<std::string, std::string>>{
           {"SELECT k,\n  z FROM t", "line 2:2 there is no column z; the columns are k, v"},
           {"SELECT k FROM t, u", "ambiguous"},
           {"SELECT 1 FROM t, t", "used twice"},
           {"SELECT v FROM t GROUP BY k", "neither in GROUP BY nor in an aggregate"},
           {"SELECT 1 FROM t WHERE count(*) > 1", "cannot stand here"},
           {"SELECT DISTINCT k FROM t ORDER BY v", "not in the select list"},
           {"SELECT k FROM t ORDER BY 2", "there is no column 2"},
           {"SELECT k, v FROM t UNION ALL SELECT 1", "the first has 2"},
           {"SELECT k, explode(array(1)) FROM t", "must be alone"},
           {"SELECT k FROM t TABLESAMPLE (BUCKET 1 OUT OF 2)", "needs ON"},
           {"SELECT\xC2\xA0k FROM t", "no-break space"},
           {"SELECT rank() FROM t", "needs OVER"},
           {"SELECT read_text('/etc/hostname')", "not built in"}}) {
    CAPTURE(sql);
    CHECK_THAT(runner.error(sql), ContainsSubstring(cause));
  }
}

TEST_CASE("partitions that a condition rules out are not read") {
  Runner runner;
  runner.run(R"(
    CREATE TABLE p (n INT) PARTITIONED BY (day STRING);
    INSERT INTO p PARTITION (day = '2024-01') VALUES (1);
    ALTER TABLE p ADD PARTITION (day = '2023-01');
    ALTER TABLE p PARTITION (day = '2023-01') SET SERDE 'no.such.SerDe';
    CREATE VIEW twice AS SELECT n, day d FROM p UNION SELECT n, day FROM p)");
  CHECK_THAT(runner.error("SELECT n FROM p"), ContainsSubstring("no.such.SerDe"));
  for (const char* sql : {"SELECT n FROM p WHERE day >= '2024' AND n > 0",
                          "SELECT n FROM p WHERE substr(day, 1, 4) = 2024",
                          "SELECT n FROM twice WHERE d LIKE '2024%'",
                          "SELECT n FROM (SELECT 1 x) a LEFT JOIN p ON n = x AND day = '2024-01'",
                          "SELECT n FROM (SELECT 1 x) a LEFT JOIN p ON n = x WHERE day > '2024'"}) {
    CAPTURE(sql);
    CHECK(runner.run(sql) == Strings{"1"});
  }
}

TEST_CASE("text that does not convert is no null to IN with a subquery") {
  check({{"SELECT v FROM t WHERE k NOT IN (SELECT v FROM t) ORDER BY v", {"a", "b", "c"}},
         {"SELECT v FROM t WHERE v NOT IN (SELECT w FROM u) ORDER BY v", {"a", "b", "c", "d"}},
         {"SELECT v FROM t WHERE v NOT IN (SELECT k FROM t)", {}},
         {"SELECT v FROM t WHERE k NOT IN (SELECT if(k = 1, NULL, v) FROM t)", {}},
         {"SELECT v FROM t WHERE k IN (SELECT k FROM u) ORDER BY v", {"b", "c"}},
         {"SELECT v FROM t WHERE k NOT IN (SELECT k FROM u)", {"a"}},
         {"SELECT v FROM t a WHERE k NOT IN (SELECT v FROM t b WHERE a.v = b.v) ORDER BY v",
          {"a", "b", "c"}}});
}

TEST_CASE("casts and windows without an alias have Hive's names") {
  Runner runner;
  runner.run(kTables);
  runner.run("SET hive.cli.print.header=true");
  for (const auto& [sql, header] : std::vector<std::pair<std::string, std::string>>{
           {"SELECT cast(k AS STRING), cast(k AS DOUBLE), cast(k + 1 AS INT) FROM t",
            "k\t_c1\t_c2"},
           {"SELECT cast(k AS STRING) FROM (SELECT k FROM t) s", "_c0"},
           {"SELECT cast(k AS STRING) FROM t GROUP BY k", "_c0"},
           {"SELECT interval_year_month(v) FROM t", "_c0"},
           {"SELECT sum(count(*)) OVER () FROM t GROUP BY k", "_c0"},
           {"SELECT 1 + rank() OVER w, sum(k) OVER w FROM t WINDOW w AS (ORDER BY v)",
            "_c0\tsum_window_1"},
           {"SELECT max(k) OVER (ORDER BY v), min(k) OVER (), max(v) OVER (ORDER BY v) FROM t",
            "_c0\tmin_window_1\t_c2"}}) {
    CAPTURE(sql);
    CHECK(runner.run(sql).front() == header);
  }
}

TEST_CASE("ORDER BY finds a cast under the name of its column") {
  Runner runner;
  runner.run("CREATE TABLE t (s STRING); INSERT INTO t VALUES ('10'), ('9')");
  CHECK(runner.run("SELECT cast(s AS INT) FROM t ORDER BY s") == Strings{"9", "10"});
}

TEST_CASE("a star among a function's arguments leaves out the partition keys") {
  Runner runner;
  runner.run(R"(
    CREATE TABLE p (a STRING, b STRING) PARTITIONED BY (day STRING);
    INSERT INTO p PARTITION (day = 'z') VALUES ('x', 'y');
    CREATE VIEW v AS SELECT * FROM p)");
  for (const auto& [sql, rows] :
       Cases{{"SELECT concat(*), concat(p.*, day) FROM p", {"xy\txyz"}},
             {"SELECT concat(*) FROM p l JOIN p r ON l.day = r.day", {"xyxy"}},
             {"SELECT concat(*) FROM (SELECT * FROM p UNION ALL SELECT * FROM p) s", {"xy", "xy"}},
             {"SELECT concat(*) FROM (SELECT a, day FROM p) s", {"xz"}},
             {"SELECT concat(*) FROM v", {"xyz"}},
             {"SELECT stack(1, *) FROM p", {"x\ty\tz"}}}) {
    CAPTURE(sql);
    CHECK(runner.run(sql) == rows);
  }
}

TEST_CASE("pruning never changes an answer") {
  Runner runner;
  runner.run(R"(
    CREATE TABLE flat (n INT, s STRING, i INT);
    INSERT INTO flat VALUES (1, '1', 1), (2, '01', 2), (3, '10', 10), (4, 'a"b', NULL), (5, '9', -1);
    CREATE TABLE parted (n INT) PARTITIONED BY (s STRING, i INT);
    SET hive.exec.dynamic.partition.mode=nonstrict;
    INSERT INTO parted PARTITION (s, i) SELECT * FROM flat)");
  const Strings atoms = {
      "b.s = 1",      "b.s > '1'",      "9 <= b.i",        "b.i IS NULL",
      "b.s = 'a\"b'", "b.i IN (1, -1)", "b.s IN ('1', 9)", "b.s BETWEEN '1' AND 9",
      "b.i <> '2'",   "b.n > 2",        "nvl(b.i, 0) < 2", "b.s <=> NULL"};
  const Strings sources = {
      "@ b WHERE #",
      "flat a LEFT JOIN @ b ON a.n = b.n + 1 WHERE #",
      "flat a LEFT JOIN @ b ON a.n = b.n AND (#)",
      "flat a RIGHT JOIN @ b ON a.n = b.n AND (#)",
      "@ b FULL JOIN flat a ON a.n = b.n + 1 WHERE #",
      "(SELECT * FROM @ ORDER BY n LIMIT 3) b WHERE #",
      "(SELECT rank() OVER (ORDER BY n) n, s, i FROM @) b WHERE #",
      "(SELECT sum(n) n, s, i FROM @ GROUP BY s, i WITH CUBE) b WHERE #",
      "(SELECT * FROM @ UNION ALL SELECT n, cast(i AS STRING), i FROM @) b WHERE #",
      "@ b WHERE NOT EXISTS (SELECT 1 FROM flat a WHERE a.n = b.n AND (#))"};
  std::mt19937 random(7);
  const auto pick = [&](const Strings& choices) { return choices[random() % choices.size()]; };
  for (size_t round = 0; round < 100; ++round) {
    const std::string first = pick(atoms);
    const std::string link = pick({" AND ", " OR ", " AND NOT "});
    const std::string sql = absl::StrReplaceAll(
        "SELECT b.n, b.s, b.i FROM " + sources[round % sources.size()] + " ORDER BY 1, 2, 3",
        {{"#", absl::StrCat(first, link, pick(atoms))}});
    CAPTURE(sql);
    CHECK(runner.run(absl::StrReplaceAll(sql, {{"@", "parted"}})) ==
          runner.run(absl::StrReplaceAll(sql, {{"@", "flat"}})));
  }
}

}  // namespace skep::test
