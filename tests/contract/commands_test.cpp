#include <absl/strings/str_cat.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "support/api.h"

namespace skep::test {
namespace {

/// The one line that a command which fails prints.
std::string error_of(const Outcome& outcome) {
  CHECK(outcome.status == 1);
  CHECK(outcome.output.empty());
  CHECK(std::ranges::count(outcome.errors, '\n') == 1);
  return outcome.errors;
}

}  // namespace

TEST_CASE("serve needs no set-up, logs one line and stops cleanly with clients connected") {
  const Sandbox sandbox;
  for (const int signal : {SIGINT, SIGTERM}) {
    Process server(sandbox, {"serve"}, {"METASTORE_PORT=0"});
    const int port = server.wait_for_port();
    Api api(port);
    const std::string at_start = server.errors();
    api.create(sample_table("default", "t" + std::to_string(signal)));
    CHECK(server.stop(signal) == 0);
    CHECK(std::ranges::count(server.errors(), '\n') == 2);  // The second is the change's.
    const std::string data = sandbox.path(".local/share/skep");
    CHECK(at_start.substr(at_start.find(' ')) ==
          absl::StrCat(" info serving thrift://127.0.0.1:", port, ", store sqlite:", data,
                       "/catalog.db, warehouse file:", data, "/warehouse\n"));
  }
  CHECK(run_skep(sandbox, {"ls", "default"}).output == "t15\nt2\n");
}

TEST_CASE_METHOD(Fixture, "a start that cannot work fails with one line") {
  const auto serve = [&](Strings arguments) {
    arguments.insert(arguments.begin(), "serve");
    return error_of(run_skep(sandbox, arguments, {"METASTORE_PORT=0"}));
  };
  CHECK_THAT(serve({"-p", std::to_string(server.port())}), EndsWith("Address already in use\n"));
  CHECK_FALSE(sandbox.has(".local"));
  std::filesystem::create_directory(sandbox.path("locked"));
  std::filesystem::permissions(sandbox.path("locked"), std::filesystem::perms::owner_read |
                                                           std::filesystem::perms::owner_exec);
  CHECK_THAT(serve({"--store", "sqlite:locked/c.db"}),
             ContainsSubstring("locked/c.db: Permission denied"));
  CHECK_THAT(serve({"--warehouse", "locked/w"}), ContainsSubstring("locked/w: Permission denied"));
  CHECK_THAT(serve({"--warehouse", "locked"}), EndsWith("locked is not writable\n"));
  CHECK_THAT(serve({"--port", "http"}), ContainsSubstring("expected a port"));
  CHECK_THAT(serve({"-hiveconf", "hive.metastore.sasl.enabled=true"}),
             ContainsSubstring("asks for SASL"));
  sandbox.write("junk", std::string(5000, 'x'));
  CHECK_THAT(serve({"--store=sqlite:junk"}), ContainsSubstring("not a database"));
  CHECK(run_skep(sandbox, {"serve", "--no-such-flag"}).status == 2);
}

TEST_CASE("later sources of settings win") {
  const Sandbox sandbox;
  sandbox.write("hive/conf/hive-site.xml", site_file({{"hive.metastore.port", "1"},
                                                      {"hive.txn.timeout", "1"},
                                                      {"hive.metastore.warehouse.dir", "/a"}}));
  sandbox.write("hive/conf/metastore-site.xml",
                site_file({{"metastore.thrift.port", "2"}, {"metastore.txn.timeout", "2"}}));
  const auto settings = [&](const Strings& environment,
                            const std::string& flag = "--warehouse=/b") {
    return run_skep(sandbox, {"settings", flag}, environment).output;
  };
  CHECK_THAT(settings({"HIVE_HOME=hive"}), ContainsSubstring("port=2\n") &&
                                               ContainsSubstring("timeout=2s\n") &&
                                               ContainsSubstring("dir=/b\n"));
  CHECK_THAT(settings({"HIVE_CONF_DIR=hive/conf", "METASTORE_PORT=3"}),
             ContainsSubstring("port=3\n"));
  CHECK_THAT(settings({"HIVE_HOME=hive", "METASTORE_PORT=3"}, "--hiveconf=hive.metastore.port=4"),
             ContainsSubstring("port=4\n") && ContainsSubstring("dir=/a\n"));
  CHECK_THAT(settings({"XDG_DATA_HOME=/data"}),
             ContainsSubstring("skep.store=sqlite:/data/skep/catalog.db\n"));
  CHECK_THAT(settings({}, "--store=sqlite:~/c.db"), ContainsSubstring(sandbox.path("c.db")));
  CHECK_THAT(settings({}, "--store=postgresql://user:secret@db/skep"),
             !ContainsSubstring("secret"));
}

TEST_CASE("a mistyped setting on the command line gets a warning") {
  const Sandbox sandbox;
  CHECK_THAT(
      run_skep(sandbox, {"settings", "--hiveconf=hive.metastore.warehouse.dri=/w"}).errors,
      EndsWith("hive.metastore.warehouse.dri is not a setting of Skep, and has no effect\n"));
}

TEST_CASE("the manual lists the settings that the program has") {
  const Sandbox sandbox;
  const std::string reference = run_skep(sandbox, {"settings", "--markdown"}).output;
  REQUIRE_THAT(reference, StartsWith("| Key |"));
  CHECK_THAT(read_file(SKEP_SOURCE_DIR "/docs/settings.md"), ContainsSubstring(reference));
}

TEST_CASE_METHOD(Fixture, "ls and show give the same answers from a server and from the store") {
  hms::Table table = sample_table("db", "a.b", {column("p", "string")});
  table.parameters["comment"] = "red \x1B[31m";
  table = api.create(table);
  api.add(table, {"x y"});
  const auto both = [&](Strings arguments) {
    const Outcome local = skep(arguments);
    arguments.push_back("--uri=" + server.uri());
    const Outcome remote = run_skep(sandbox, arguments);
    CHECK(local.output + local.errors == remote.output + remote.errors);
    return remote;
  };
  CHECK(both({"ls"}).output == "db\ndefault\n");
  CHECK(both({"ls", "db", "--json"}).output == "[\n  \"a.b\"\n]\n");
  CHECK(both({"ls", "db.`a.b`"}).output == "p=x y\n");
  CHECK_THAT(both({"show", "db"}).output, ContainsSubstring(sandbox.location("db")));
  CHECK_THAT(both({"show", "db.`a.b`"}).output,
             ContainsSubstring("Columns\n  id    int\n  name  string\n") &&
                 ContainsSubstring("red \\033[31m"));
  const auto shown = nlohmann::json::parse(both({"show", "db.`a.b`", "--json"}).output);
  CHECK(shown["sd"]["cols"][1]["type"] == "string");
  CHECK(shown["parameters"]["comment"] == table.parameters["comment"]);
  CHECK(nlohmann::json::parse(
            both({"show", "db.`a.b`", "--partition=p=x y", "--json"}).output)["values"][0] ==
        "x y");
  CHECK(error_of(both({"ls", "none"})) == "skep: none database not found\n");
  CHECK(error_of(both({"ls", "db.none"})) == "skep: db.none table not found\n");
  CHECK(error_of(both({"show", "db.a.b"})) == "skep: 'db.a.b' is not of the form DB or DB.TABLE\n");
}

TEST_CASE("a command that reads creates no store") {
  const Sandbox sandbox;
  CHECK_THAT(error_of(run_skep(sandbox, {"ls", "--store=sqlite:typo.db"})),
             StartsWith("skep: there is no store at "));
  CHECK_FALSE(sandbox.has("typo.db"));
}

}  // namespace skep::test
