#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <cstdlib>

#include "base/file_descriptor.h"
#include "support/process.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::Matches;

/// It would run for hours.
const char* const kEndless =
    "with n as (select pos from (select posexplode(split(space(9999), ' '))) p) "
    "select max(a.pos * b.pos + c.pos) from n a, n b, n c";

/// The store and the warehouse are the default ones, under the sandbox as a home.
struct AtHome {
  [[nodiscard]] Outcome sql(Strings arguments, const Strings& environment = {}) const {
    arguments.insert(arguments.begin(), "sql");
    return run_skep(sandbox, arguments, environment);
  }

  [[nodiscard]] std::string rows(const std::string& script) const {
    const Outcome outcome = sql({"-e", script});
    INFO(outcome.errors);
    CHECK(outcome.status == 0);
    return outcome.output;
  }

  /// A shell command, in which `$0` is `hive`.
  [[nodiscard]] static Process::Other shell(const std::string& command) {
    return Process::Other{{"/bin/sh", "-c", command, compat_program("hive")}};
  }

  [[nodiscard]] Outcome run_shell(const std::string& command) const {
    Process process(sandbox, shell(command));
    const int status = process.wait();
    return {status, process.output(), process.errors()};
  }

  Sandbox sandbox{Backend::kSqlite};
  std::string warehouse = ".local/share/skep/warehouse/";
};

/// The other end of a terminal.
class Keyboard {
 public:
  Keyboard() { REQUIRE((::grantpt(end_.get()) == 0 && ::unlockpt(end_.get()) == 0)); }

  [[nodiscard]] std::string terminal() const { return ::ptsname(end_.get()); }

  /// Returns whether `awaited` then appears. What came before it is forgotten.
  bool type(std::string_view keys, std::string_view awaited) {
    if (::write(end_.get(), keys.data(), keys.size()) < 0) return false;
    const bool appeared = eventually([&] {
      std::array<char, 4096> bytes{};
      const ssize_t count = ::read(end_.get(), bytes.data(), bytes.size());
      if (count > 0) screen_.append(bytes.data(), static_cast<size_t>(count));
      return absl::StrContains(screen_, awaited);
    });
    UNSCOPED_INFO(screen_);
    if (appeared) screen_.erase(0, screen_.find(awaited) + awaited.size());
    return appeared;
  }

  bool enter(std::string_view keys, std::string_view awaited) {
    return type("", "> ") && type(keys, awaited);
  }

 private:
  FileDescriptor end_{::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
  std::string screen_;
};

}  // namespace

TEST_CASE_METHOD(AtHome, "a file is loaded and queried, with Hive's layout of output") {
  sandbox.write("kv.txt", "417\1val_417\n5\1val_5\n417\n");
  CHECK(rows("DROP TABLE kv; CREATE TABLE kv (k INT, v STRING);   -- Ctrl-A between fields\n"
             "LOAD DATA INPATH '" +
             sandbox.path("kv.txt").string() + "' OVERWRITE INTO TABLE kv;")
            .empty());
  const Outcome found = sql({"-e", "SELECT *\nFROM kv\nWHERE k = 417;"});
  CHECK(found.output == "417\tval_417\n417\tNULL\n");
  CHECK_THAT(found.errors, Matches(R"(OK\nTime taken: \d+\.\d{3} seconds, Fetched: 2 row\(s\)\n)"));

  const Outcome silent = sql({"-S", "-hiveconf", "hive.cli.print.header=true", "-e",
                              "SELECT k, count(*) FROM kv WHERE k = 417 GROUP BY k"});
  CHECK(silent.output == "k\t_c1\n417\t2\n");
  CHECK(silent.errors.empty());
}

TEST_CASE_METHOD(AtHome, "a job from cron merges the small files of three tables at once") {
  std::string setup = "create database db;";
  for (const char* table : {"t1", "t2", "t3"}) {
    absl::StrAppend(&setup, "create table db.", table,
                    " (a int, `timestamp` string) partitioned by (day string);");
    for (int i = 1; i <= 3; ++i)
      absl::StrAppend(&setup, "insert into db.", table, " partition (day='20190307') values (", i,
                      ", 'x');");
  }
  CHECK(rows(setup).empty());
  const Outcome job = run_shell(R"sh(
    merge() {
      columns=$("$0" -e "desc db.$1" |
        awk 'NF == 0 {exit} $1 != "day" {printf "%s`%s`", comma, $1; comma = ", "}')
      "$0" -e "
        SET hive.merge.mapfiles = true;  SET hive.merge.mapredfiles = true;  SET hive.merge.tezfiles=true;
        SET hive.merge.size.per.task = 256000000;  SET hive.merge.smallfiles.avgsize=16000000 ;
        -- The day's rows go to a spare partition; then that takes its place.
        INSERT OVERWRITE TABLE db.$1 PARTITION (day = '19700101') SELECT $columns FROM db.$1 WHERE day = '20190307';
        ALTER TABLE db.$1 DROP IF EXISTS PARTITION (day = '20190307');
        ALTER TABLE db.$1 PARTITION (day = '19700101') RENAME TO PARTITION (day = '20190307');
        ALTER TABLE db.$1 DROP IF EXISTS PARTITION (day = '19700101');" && echo merged
    }
    merge t1 & merge t2 & merge t3 & wait)sh");
  INFO(job.errors);
  CHECK(job.output == "merged\nmerged\nmerged\n");
  for (const std::string table : {"t1", "t2", "t3"}) {
    CHECK(sandbox.files(warehouse + "db.db/" + table).size() == 1);
    CHECK(rows("select sum(a), max(`timestamp`), max(day) from db." + table) == "6\tx\t20190307\n");
  }
}

TEST_CASE_METHOD(AtHome, "the first failure stops a script, unless errors are ignored") {
  sandbox.write("s.sql", "select 1;\n\nselect\n  from;\nselect 3");
  const Outcome stopped = sql({"-S", "-f", "s.sql"});
  CHECK(stopped.status == 1);
  CHECK(stopped.output == "1\n");
  CHECK(stopped.errors ==
        "FAILED: line 2:2 expected an expression, but found 'from'\n"
        "  in the statement at line 3 of s.sql\n");
  const Outcome ignored = run_shell(R"("$0" --hiveconf hive.cli.errors.ignore=true < s.sql)");
  CHECK(ignored.status == 1);
  CHECK(ignored.output == "1\n3\n");

  CHECK(rows("select 1; exit; nonsense") == "1\n");
  CHECK(sql({"-e", "select 1", "-f", "s.sql"}).status == 2);
  CHECK_THAT(sql({"-f", "none.sql"}).errors, ContainsSubstring("cannot read none.sql"));
  sandbox.write("loop.sql", "source loop.sql;");
  CHECK_THAT(sql({"-f", "loop.sql"}).errors, ContainsSubstring("nested too deeply"));
}

TEST_CASE_METHOD(AtHome, "Hive's flags choose variables, first scripts and a database") {
  CHECK(rows("create database shop").empty());
  sandbox.write("first.sql", "set hivevar:c=3;");
  sandbox.write("more.sql", "select ${a}, ${b}, ${c}, '${env:WHO}', current_database();");
  const Outcome outcome =
      run_shell(R"(WHO=me "$0" --service cli -database Shop -d a=1 -hivevar b=2 )"
                R"(-i first.sql -e '-- a comment first
                                       source more.sql')");
  CHECK(outcome.output == "1\t2\t3\tme\tshop\n");
  CHECK(sql({"-v", "-e", "set my.password=x; select 1"}).output ==
        "set my.password=***\nselect 1\n1\n");
}

TEST_CASE_METHOD(AtHome, "scripts and site files mean the same however they were saved") {
  const std::string script =
      "-- One.\nset hivevar:n=1;\nselect ${n} as a,\n  'x\ny' = 'x\\ny' as b;\n";
  const std::string site =
      "<?xml version=\"1.0\"?>\n<configuration>\n<property>\n<name>hive.cli.print.header</name>\n"
      "<value>true</value>\n</property>\n</configuration>\n";
  using Changes = std::vector<std::pair<std::string_view, std::string_view>>;
  for (const Changes& changes :
       {Changes{}, Changes{{"\n", "\r\n"}}, Changes{{";\n", ";\n\n \t\n"}, {">\n", ">\n\n"}},
        Changes{{"select", "SeLeCT"}, {"set", "SET"}, {"as a", "AS A"}, {"true", "TRUE"}}}) {
    for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
      sandbox.write("s.sql", mark + absl::StrReplaceAll(script, changes));
      sandbox.write("conf/hive-site.xml", mark + absl::StrReplaceAll(site, changes));
      CHECK(sql({"-f", "s.sql"}, {"HIVE_CONF_DIR=conf"}).output == "a\tb\n1\ttrue\n");
    }
  }
  sandbox.write("s.sql", std::string("\xFF\xFEs\0e\0t\0", 8));
  CHECK_THAT(sql({"-f", "s.sql"}).errors, ContainsSubstring("UTF-16"));
}

TEST_CASE_METHOD(AtHome, "rows can be printed as CSV, as JSON or as a table") {
  const auto printed = [&](const std::string& format) {
    return sql({"--format", format, "-e",
                R"(select 1.5 number, 'é,"\n' t, '' e, null z, map(1, array(date '2024-01-01')) m)"})
        .output;
  };
  CHECK(printed("csv") == "number,t,e,z,m\n1.5,\"é,\"\"\n\",\"\",,\"{1:[\"\"2024-01-01\"\"]}\"\n");
  CHECK(printed("json") == R"({"number":1.5,"t":"é,\"\n","e":"","z":null,"m":{"1":["2024-01-01"]}})"
                           "\n");
  CHECK(sql({"--format", "table", "-e", "select 1 number, 'éé' t, true b"}).output ==
        "number  t   b\n------  --  ----\n     1  éé  true\n");
}

TEST_CASE_METHOD(AtHome, "with --uri the catalog is a server's") {
  const Server server(sandbox);
  CHECK(
      sql({"--uri", server.uri(), "-e", "create table t as select 7 a; select * from t"}).output ==
      "7\n");
  CHECK(run_skep(sandbox, {"ls", "default", "--uri", server.uri()}).output == "t\n");
  CHECK_FALSE(sandbox.has(".local/share/skep/catalog.db"));
}

TEST_CASE_METHOD(AtHome, "a signal cancels the statement, and no later one runs") {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process running(sandbox, Strings{"sql", "--hiveconf", "hive.cli.errors.ignore=true", "-v", "-e",
                                     absl::StrCat("create table t as ", kEndless, "; select 42")});
    REQUIRE(eventually([&] { return !running.output().empty(); }));
    const int status = running.stop(signal);
    INFO(running.errors());
    CHECK(status == 128 + signal);
    CHECK_THAT(running.output(), !ContainsSubstring("42"));
    CHECK(rows("show tables").empty());
    CHECK(sandbox.files(warehouse).empty());
  }
}

TEST_CASE_METHOD(AtHome, "the prompt completes, remembers, and outlives errors and Ctrl-C") {
  CHECK(rows("create table orders as select 12 amount, 'tea' product").empty());
  Keyboard keyboard;
  const std::string name = keyboard.terminal();
  Process prompt(sandbox, shell(absl::StrCat(R"(exec "$0" <)", name, " >", name, " 2>&1")),
                 {"TERM=dumb"});
  REQUIRE(keyboard.enter("SEL\t * from orde\t\n", "SELECT * from orders"));
  REQUIRE(keyboard.enter("where produ\t <> 'é';\n",
                         "amount  product\r\n------  -------\r\n    12  tea"));
  REQUIRE(keyboard.enter("\x10\n", "Fetched: 1 row(s)"));
  REQUIRE(keyboard.enter("nonsense;\n", "FAILED: "));
  REQUIRE(keyboard.enter("set my.password=hunter2;\n", "\n"));
  REQUIRE(keyboard.enter(absl::StrCat(kEndless, ";\n"), "Running for"));
  ::kill(prompt.id(), SIGINT);
  REQUIRE(keyboard.type("", "cancelled"));
  REQUIRE(keyboard.enter("select 6 * 7;\n", "42"));
  REQUIRE(keyboard.enter("quit;\n", "\n"));
  CHECK(prompt.wait() == 0);
  CHECK_THAT(read_file(sandbox.path(".local/state/skep/history")),
             ContainsSubstring("nonsense") && !ContainsSubstring("hunter2"));
}

}  // namespace skep::test
