#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "query/session/session.h"
#include "runner.h"

namespace skep::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("variables are replaced, from every namespace") {
  Runner r({"from.flag=7"});
  r.run("set hivevar:n = 1; set hivevar:v1=x y; set my.key=${n}0; set system:s=z");
  CHECK(r.run("select '${v${n}}', ${hiveconf:my.key} + ${hiveconf:from.flag}, '${system:s}', "
              "'${system:user.name}', '${my.key}'") == Strings{"x y\t17\tz\ttester\t${my.key}"});
  CHECK_THAT(r.error("set hivevar:a=${a}; select '${a}'"), ContainsSubstring("refers to itself"));
  CHECK(r.run("set hive.variable.substitute=false; select '${n}'") == Strings{"${n}"});
}

TEST_CASE("SET remembers any of Hive's keys, and RESET goes back to the start") {
  Runner r({"hive.exec.max.created.files=5"});
  r.run("SET hive.exec.max.created.files=6; SET hive.auto.convert.join = false; set hivevar:v=1");
  CHECK(r.run("set hive.auto.convert.join") == Strings{"hive.auto.convert.join=false"});
  CHECK(r.session().settings().max_created_files.most == 6);
  CHECK(r.run("reset; set hive.auto.convert.join") ==
        Strings{"hive.auto.convert.join is undefined"});
  CHECK(r.session().settings().max_created_files.most == 5);
  CHECK(r.run("set v") == Strings{"v=1"});
  r.run("set time zone Asia/Kolkata");
  CHECK(r.run("set hive.test.currenttimestamp=1970-01-01 06:00:00; select current_timestamp, "
              "unix_timestamp()") == Strings{"1970-01-01 06:00:00\t1800"});
}

TEST_CASE("a setting that only the start reads is not changed in silence") {
  Runner r;
  r.run("set hive.metastore.warehouse.dir=/elsewhere");
  REQUIRE(r.notices.size() == 1);
  CHECK_THAT(r.notices.front(), ContainsSubstring("is read only at the start"));
  CHECK_THAT(r.run("set hive.metastore.warehouse.dir").at(0), ContainsSubstring("/warehouse"));
}

TEST_CASE("secrets are never printed") {
  Runner r({"fs.s3a.secret.key=hunter2", "fs.s3a.access.key=hunter2", "my.password=hunter2"});
  for (const char* statement :
       {"set", "set -v", "set fs.s3a.secret.key", "set hiveconf:my.password"}) {
    for (const std::string& line : r.run(statement))
      CHECK_THAT(line, !ContainsSubstring("hunter2"));
  }
  CHECK_THAT(r.error("select '${hiveconf:fs.s3a.secret.key}'"), ContainsSubstring("be a secret"));
}

TEST_CASE("the address of a key set is never printed") {
  for (const std::string key :
       {"metastore.authentication.jwt.jwks.url", "hive.server2.authentication.jwt.jwks.url"}) {
    Runner r({key + "=file://@/hunter2.json"});
    CHECK(r.run("set " + key) == Strings{key + "=***"});
  }
}

TEST_CASE("a command that cannot be run is refused by name") {
  Runner r;
  for (const auto& [statement, expected] : std::vector<std::pair<std::string, std::string>>{
           {"add jar /a/*.jar", "ADD JAR is not supported"},
           {"dfs -ls /", "DFS is not supported"},
           {"!ls", "shell command"},
           {"delete from t", "DELETE is not supported"},
           {"explain analyze select 1", "EXPLAIN ANALYZE is not supported"},
           {"set hive.cli.print.header=yes", "expected true or false"},
           {"set hive.local.time.zone=Mars", "no time zone 'Mars'"},
           {"set hive.exec.default.partition.name=x", "is supported only as"},
           {"set hive.avro.timestamp.skip.conversion=true", "is supported only as false"},
           {"set skep.sql.memroy=1GB", "no setting skep.sql.memroy"},
           {"set env:A=b", "cannot be set"},
       }) {
    CHECK_THAT(r.error(statement), ContainsSubstring(expected));
  }
}

TEST_CASE("EXPLAIN changes nothing") {
  Runner r;
  r.run("create table t (a int); insert into t values (1)");
  CHECK(r.run("explain insert overwrite table t select 2 from t").at(0) ==
        "Overwrites table default.t");
  r.run("explain extended drop table t; explain create table u as select * from t");
  CHECK(r.run("show tables") == Strings{"t"});
  CHECK(r.run("select * from t") == Strings{"1"});
  CHECK_THAT(r.error("explain select nothing from t"), ContainsSubstring("nothing"));
}

TEST_CASE("a cancel ends one statement, and not the session") {
  Runner r;
  const query::Result result = r.session().execute("select explode(split(space(9999), ' '))");
  CHECK(result.rows->next().rows > 0);
  r.session().cancel();
  CHECK_THROWS_WITH(result.rows->next(), ContainsSubstring("cancelled"));
  CHECK(r.run("select 1") == Strings{"1"});
}

}  // namespace skep::test
