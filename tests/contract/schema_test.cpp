// `skep schema`, Hive's schematool, and stores that are not to be used.

#include "store/schema.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <catch2/generators/catch_generators.hpp>
#include <list>

#include "support/api.h"
#include "support/database_server.h"
#include "support/rows.h"

namespace skep::test {
namespace {

struct EmptyStore {
  [[nodiscard]] Outcome skep(Strings arguments) const {
    arguments.push_back("--store=" + sandbox.store());
    return run_skep(sandbox, arguments);
  }
  [[nodiscard]] Strings tables() const {
    const Prompt prompt(sandbox);
    return prompt.ask(prompt->dialect().list_tables);
  }

  Sandbox sandbox;
};

}  // namespace

TEST_CASE_METHOD(EmptyStore,
                 "field fault: initialising the schema again leaves its tables untouched") {
  CHECK(skep({"schema", "info"}).status == 1);
  CHECK(skep({"ls"}).status == 1);
  CHECK_THAT(skep({"schema", "init"}).output, StartsWith("Created the schema"));
  const Server server(sandbox);
  Api api(server.port());
  const hms::Table table = api.create(sample_table("default", "t"));
  for (const char* action : {"init", "upgrade"}) {
    const Outcome again = skep({"schema", action});
    CHECK(again.status == 0);
    CHECK_THAT(again.output, ContainsSubstring("is up to date"));
  }
  CHECK(api.table("default", "t") == table);
  CHECK_THAT(skep({"schema", "info"}).output,
             ContainsSubstring(absl::StrCat("Schema version  ", store::latest_schema_version())));
}

TEST_CASE_METHOD(EmptyStore, "a dry run changes nothing, and prints SQL that does it all") {
  const Outcome dry = skep({"schema", "init", "--dry-run"});
  REQUIRE(dry.status == 0);
  CHECK_FALSE(sandbox.has("store"));
  CHECK(tables().empty());
  Prompt(sandbox).run(dry.output);
  CHECK(skep({"schema", "validate"}).status == 0);
  CHECK(skep({"schema", "upgrade", "--dry-run"}).output.empty());
}

TEST_CASE_METHOD(EmptyStore, "of several that initialise at once, one does it and all succeed") {
  std::list<Process> racing;
  const std::string url = sandbox.backend() == Backend::kSqlite
                              ? sandbox.store()
                              : DatabaseServer::shared(sandbox.backend()).url("raced_for") +
                                    "&createDatabaseIfNotExist=true";
  for (int i = 0; i < 4; ++i)
    racing.emplace_back(sandbox, Strings{"schema", "init", "--store=" + url});
  int creators = 0;
  for (Process& process : racing) {
    CHECK(process.wait() == 0);
    CHECK(process.errors().empty());
    creators += process.output().starts_with("Created") ? 1 : 0;
  }
  CHECK(creators == 1);
  CHECK(run_skep(sandbox, {"schema", "validate", "--store=" + url}).status == 0);
}

TEST_CASE("an upgrade that is cut off anywhere can be run again") {
  const size_t count = store::upgrade_statements(sql::dialect_of(Sandbox().store()), 0).size();
  for (size_t done = 1; done < count; done += done < 6 ? 1 : 7) {
    CAPTURE(done);
    const EmptyStore store;
    {
      const Prompt prompt(store.sandbox);
      const Strings statements = store::upgrade_statements(prompt->dialect(), 0);
      prompt->begin_schema_change();
      for (const std::string& statement : std::span(statements).first(done))
        prompt->change_schema(statement);
    }
    REQUIRE(store.skep({"schema", "upgrade"}).errors.empty());
    REQUIRE(store.skep({"schema", "validate"}).status == 0);
  }
}

TEST_CASE_METHOD(EmptyStore,
                 "a store of the first version opens whole, and gains what came later") {
  Prompt(sandbox).run(read_file(SKEP_SOURCE_DIR "/schema/migrations/0001_catalog.sql") + R"(
      UPDATE skep_state SET schema_version = 1, last_id = 4;
      INSERT INTO skep_catalogs VALUES (1, 'hive', 'file:/w', 5, '{}');
      INSERT INTO skep_databases VALUES (2, 1, 0, 'default', 'file:/w', '{}', '{}');
      INSERT INTO skep_tables VALUES (3, 2, 0, 'v', 7, 'VIRTUAL_VIEW', NULL, '', '[]', '{"k":"v"}', '{}', NULL, NULL);
      INSERT INTO skep_locks VALUES (4, 9000000000000, 1, '{}');
      INSERT INTO skep_lock_components VALUES (4, 1, 3, 'hive', 'default', 'v', '');)");
  for (const Strings& look : {Strings{"schema", "validate"}, {"ls"}, {"trash"}})
    CHECK_THAT(skep(look).errors, ContainsSubstring("run `skep schema upgrade` first"));
  CHECK_THAT(skep({"schema", "upgrade", "--dry-run"}).output,
             ContainsSubstring("CREATE TABLE skep_events") &&
                 !ContainsSubstring("CREATE TABLE skep_state"));
  REQUIRE(skep({"backup", "old"}).status == 0);
  CHECK_THAT(skep({"schema", "info"}).output, ContainsSubstring("Schema version  1"));
  const Sandbox restored;
  REQUIRE(
      run_skep(restored, {"restore", sandbox.path("old"), "--store=" + restored.store()}).status ==
      0);
  const Server server(GENERATE(true, false) ? sandbox : restored);
  Api api(server.port());
  const hms::Table view = api.table("default", "v");
  CHECK(view.parameters == Parameters{{"k", "v"}});
  CHECK(api.get(&Api::show_locks, {}).locks.size() == 1);
  CHECK_FALSE(api.get(&Api::get_metastore_db_uuid).empty());
  api.alter(view);
  CHECK(api.get(&Api::get_next_notification, {}).events.at(0).eventId == 1);
}

TEST_CASE_METHOD(EmptyStore, "a database that is not Skep's, or is newer, is refused untouched") {
  std::string expected;
  SECTION("Hive's") {
    Prompt(sandbox).run(R"(CREATE TABLE "TBLS" ("TBL_ID" BIGINT))");
    expected = "`skep import";
  }
  SECTION("another program's") {
    Prompt(sandbox).run("CREATE TABLE orders (id BIGINT)");
    expected = "tables that are not Skep's, such as orders";
  }
  SECTION("newer") {
    REQUIRE(skep({"schema", "init"}).status == 0);
    Prompt(sandbox).run("UPDATE skep_state SET schema_version = 999");
    expected = "has schema version 999";
  }
  const Strings before = tables();
  const std::string file = read_file(sandbox.path("store/catalog.db"));
  for (const Strings& command :
       {Strings{"serve", "--port=0"}, {"schema", "init"}, {"schema", "upgrade"}, {"ls"}}) {
    const Outcome outcome = skep(command);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, ContainsSubstring(expected));
  }
  CHECK(tables() == before);
  CHECK((read_file(sandbox.path("store/catalog.db")) == file));
}

TEST_CASE_METHOD(EmptyStore,
                 "a running server stops serving a store that a newer one has upgraded") {
  const Server server(sandbox);
  Api api(server.port());
  REQUIRE(api.get(&Api::get_all_databases) == Strings{"default"});
  Prompt(sandbox).run("UPDATE skep_state SET schema_version = 999");
  CHECK_THAT(FAILURE(api.create_function(sample_function("default", "f"))),
             ContainsSubstring("schema has changed"));
  CHECK(eventually([&] { return FAILURE(api.get(&Api::get_all_databases)) != "none"; }));
  CHECK_THAT(FAILURE(api.get(&Api::get_table_objects_by_name, "default", {"t"})),
             ContainsSubstring("schema has changed"));
}

TEST_CASE_METHOD(EmptyStore, "validation names what is missing and what dangles") {
  {
    const Server server(sandbox);
    Api api(server.port());
    api.add(api.create(sample_table("default", "t", {column("p", "int")})), {"1"});
  }
  const auto [damage, finding] = GENERATE(table<std::string, std::string>({
      {"DELETE FROM skep_tables", "skep_partitions has 1 dangling row: table_id"},
      {"DELETE FROM skep_descriptors", "is not in skep_descriptors"},
      {"DROP TABLE skep_functions", "the table skep_functions is missing"},
      {"ALTER TABLE skep_moves DROP COLUMN prune_below",
       "the column skep_moves.prune_below is missing"},
      {"DROP INDEX skep_trash_by_expiry {of skep_trash}",
       "the index on skep_trash (expires_at) is missing"},
      {R"(DROP VIEW "SERDES")", "the view SERDES is missing"},
  }));
  REQUIRE(skep({"schema", "validate"}).status == 0);
  Prompt(sandbox).run(damage);
  const Outcome outcome = skep({"schema", "validate"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.output, ContainsSubstring(finding));
  if (!finding.starts_with("the view")) return;
  CHECK(skep({"schema", "upgrade"}).status == 0);
  CHECK(skep({"schema", "validate"}).status == 0);
}

TEST_CASE_METHOD(EmptyStore, "schematool takes Hive's flags") {
  const std::string type =
      std::array{"derby", "postgres", "mysql"}.at(static_cast<size_t>(sandbox.backend()));
  const auto schematool = [&](Strings words) {
    words.insert(words.begin(), {compat_program("schematool"), "-dbType", type, "-url",
                                 "jdbc:" + sandbox.store()});
    Process process(sandbox, Process::Other{words});
    return Outcome{process.wait(), process.output(), process.errors()};
  };
  CHECK_THAT(schematool({"-initSchema", "-dryRun"}).output, ContainsSubstring("CREATE TABLE"));
  CHECK(schematool({"-info"}).status == 1);
  for (const char* action :
       {"-initSchema", "-initOrUpgradeSchema", "--upgradeSchema", "-info", "-validate"})
    CHECK(schematool({action, "--verbose"}).status == 0);
  CHECK(schematool({"-info", "-validate"}).status == 2);
  CHECK_THAT(schematool({"-initSchemaTo", "3.1.0"}).errors,
             ContainsSubstring("-initSchemaTo is not supported"));

  Process wrong(sandbox, Process::Other{{compat_program("hive"), "--service", "schemaTool",
                                         "-dbType", "mysql", "-initSchema"}});
  CHECK(wrong.wait() == 1);
  CHECK_THAT(wrong.errors(), ContainsSubstring("-dbType is mysql, but the store is sqlite:"));
  CHECK_FALSE(sandbox.has(".local"));
}

}  // namespace skep::test
