// `skep import` and `skep export`, with a Skep server standing in for the other metastore.

#include <absl/strings/str_cat.h>

#include <catch2/generators/catch_generators.hpp>
#include <csignal>

#include "catalog/adoption.h"
#include "support/api.h"
#include "support/embedded.h"
#include "support/furnishing.h"
#include "support/requests.h"

namespace skep::test {
namespace {

using hms::PrincipalType;

constexpr std::int32_t kLongAgo = 1'400'000'000;
constexpr const char* kEqual = "The two sides are equal.\n";

/// Two running servers. Either command copies from the first to the second.
struct Sides {
  [[nodiscard]] Strings command(const std::string& verb, const Strings& more = {}) const {
    const bool imports = verb == "import";
    Strings words = {verb, imports ? "--from" : "--to", (imports ? from.server : server).uri(),
                     "--store", (imports ? sandbox : from.sandbox).store()};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  [[nodiscard]] Outcome run(const std::string& verb, const Strings& more = {}) const {
    return run_skep(sandbox, command(verb, more));
  }

  void copy(const std::string& verb, const Strings& more = {}) const {
    const Outcome outcome = run(verb, more);
    INFO(outcome.output << outcome.errors);
    REQUIRE(outcome.status == 0);
    CHECK_THAT(outcome.output, EndsWith(kEqual));
    CHECK(outcome.errors.empty());  // So there is no bar without a terminal.
  }

  /// Stores on the source what only another metastore would have made.
  void plant(hms::Table table, const std::vector<hms::Partition>& partitions = {}) const {
    const EmbeddedServer beside(from.sandbox);
    const catalog::Adoption adoption(beside.context());
    table.createTime = kLongAgo;
    table.sd.__isset.cols = true;
    adoption.add(table, {});
    adoption.add({table.dbName, table.tableName}, partitions);
  }

  Fixture from;
  Api& source = from.api;
  Sandbox sandbox;
  Server server{sandbox};
  Api target{server.port()};
};

std::int64_t last_event(Api& api) { return api.get(&Api::get_current_notificationEventId).eventId; }

hms::SQLAllTableConstraints constraints(Api& api, const hms::Table& table) {
  return api.get(&Api::get_all_table_constraints, about<hms::TableConstraintsRequest>(table))
      .constraints;
}

std::vector<hms::HiveObjectPrivilege> readers_grants(Api& api) {
  auto grants = api.get(&Api::list_privileges, "readers", PrincipalType::ROLE, {});
  std::ranges::sort(grants, {}, [](const auto& grant) { return grant.hiveObject.objectType; });
  return grants;
}

std::vector<hms::ColumnStatisticsObj> statistics(Api& api, const hms::Table& table,
                                                 const std::string& engine) {
  auto request = about<hms::TableStatsRequest>(table);
  request.colNames = {"id"};
  request.__set_engine(engine);
  return api.get(&Api::get_table_statistics_req, request).tableStats;
}

hms::TableValidWriteIds write_ids(Api& api, const std::string& table) {
  hms::GetValidWriteIdsRequest request;
  request.fullTableNames = {table};
  return api.get(&Api::get_valid_write_ids, request).tblValidWriteIds.at(0);
}

/// Without what only an import keeps.
hms::Table comparable(hms::Table table, bool keeps_times) {
  table.id = 0;
  if (!keeps_times) table.createTime = 0;
  return table;
}

hms::Table partitioned(const std::string& name) {
  return sample_table("db", name, {column("day", "string")});
}

}  // namespace

TEST_CASE_METHOD(Sides, "import and export carry every kind of object") {
  const std::string verb = GENERATE("import", "export");
  const bool keeps_times = verb == "import";
  CAPTURE(verb);

  hms::CatalogDefinition lake;
  lake.catalog.name = "lake";
  lake.catalog.__set_locationUri(from.sandbox.location("lake"));
  source.create_catalog(lake);
  hms::Table in_lake = sample_table("default", "far");
  in_lake.__set_catName("lake");
  source.create_table(in_lake);
  hms::Database managed = sample_database("zones");
  managed.__set_managedLocationUri(from.sandbox.location("managed"));
  source.create_database(managed);

  const hms::Table facts = source.create(partitioned("facts"));
  const hms::Table parent = source.create(sample_table("zones", "parent"));
  source.add(facts, {"a/b"});
  source.add(facts, {"elsewhere"}, from.sandbox.location("elsewhere"));
  add_keys(source, facts, parent);
  constrain(source, facts);
  source.update_partition_column_statistics(
      statistics_of(facts, {integer_statistics("id", 1, 9)}, "day=a%2Fb"));
  hms::ColumnStatistics of_impala = statistics_of(parent, {integer_statistics("id", 2, 3)});
  of_impala.__set_engine("impala");
  source.update_table_column_statistics(of_impala);
  // Statistics that are stale must not come out as accurate.
  hms::Table stale = source.table("zones", "parent");
  stale.parameters.erase("COLUMN_STATS_ACCURATE");
  source.alter(stale);

  const hms::Table acid = transactional(sample_table("zones", "acid"), "insert_only");
  source.create_table(acid);
  commit_write(source, acid);
  hms::Table view = sample_table("db", "a_view");
  view.tableType = "VIRTUAL_VIEW";
  view.__set_viewOriginalText("SELECT * FROM facts");
  source.create(view);
  hms::Table summary = sample_table("db", "a_summary");
  summary.tableType = "MATERIALIZED_VIEW";
  summary.__isset.creationMetadata = true;
  summary.creationMetadata.tablesUsed = {"zones.acid"};
  source.create(summary);
  source.create_function(sample_function("db", "up"));
  hms::Role readers;
  readers.roleName = "readers";
  readers.__set_ownerName("etl");
  source.create_role(readers);
  source.grant_role("readers", "analyst", PrincipalType::USER, "etl", PrincipalType::USER, true);
  grant_at_every_level(source);

  const std::int64_t source_event = last_event(source);
  CHECK(target.get(&Api::get_all_databases) == Strings{"default"});  // Now it is cached.
  copy(verb);
  CHECK(last_event(source) == source_event);

  CHECK(target.get(&Api::get_all_databases) == Strings{"db", "default", "zones"});
  CHECK(target.get(&Api::get_all_tables, "@lake#default") == Strings{"far"});
  CHECK(target.get(&Api::get_database, "default").locationUri ==
        from.sandbox.location("warehouse"));
  CHECK(target.get(&Api::get_database, "zones").managedLocationUri == managed.managedLocationUri);
  for (const hms::Table& table : {facts, parent, view}) {
    CHECK(comparable(target.table(table.dbName, table.tableName), keeps_times) ==
          comparable(source.table(table.dbName, table.tableName), keeps_times));
  }
  CHECK(target.partition(facts, {"elsewhere"}).sd == source.partition(facts, {"elsewhere"}).sd);
  CHECK(target.get(&Api::get_partition_column_statistics, "db", "facts", "day=a%2Fb", "id")
            .statsObj == std::vector{integer_statistics("id", 1, 9)});
  CHECK(statistics(target, parent, "impala") == of_impala.statsObj);
  CHECK(statistics(target, parent, "hive").empty());
  CHECK(constraints(target, facts) == constraints(source, facts));
  CHECK(constraints(target, facts).foreignKeys.size() == 1);
  CHECK(write_ids(target, "zones.acid").writeIdHighWaterMark == 1);
  CHECK_THAT(FAILURE(target.drop(acid)), ContainsSubstring("db.a_summary"));
  CHECK(target.get(&Api::get_function, "db", "up").className == "com.example.Upper");
  CHECK(target.get(&Api::list_roles, "analyst", PrincipalType::USER).at(0).ownerName == "etl");
  CHECK(readers_grants(target).size() == 5);
  if (keeps_times) CHECK(readers_grants(target) == readers_grants(source));

  const std::int64_t target_event = last_event(target);
  CHECK(target_event > 0);
  copy(verb);
  CHECK(last_event(target) == target_event);
}

TEST_CASE_METHOD(Sides, "import keeps times and locations as they are, and touches no directory") {
  const std::string place = GENERATE("hdfs://nn:8020/data/t", "s3a://Bucket//t/", "file://");
  const std::string location =
      place == "file://" ? place + from.sandbox.path("t/").string() : place;
  hms::Table table = at(partitioned("t"), location);
  table.lastAccessTime = kLongAgo + 1;
  table.parameters = {{"transient_lastDdlTime", "5"},
                      {"COLUMN_STATS_ACCURATE", R"({"BASIC_STATS":"true"})"}};
  hms::Partition partition = sample_partition(table, {"1"}, location + "/day=1");
  partition.createTime = kLongAgo + 2;
  plant(table, {partition});
  copy("import");

  const hms::Table copied = target.table("db", "t");
  CHECK(copied.createTime == kLongAgo);
  CHECK(copied.lastAccessTime == kLongAgo + 1);
  CHECK(copied.parameters == table.parameters);
  CHECK(copied.sd.location == location);
  const hms::Partition copied_partition = target.partition(table, {"1"});
  CHECK(copied_partition.createTime == kLongAgo + 2);
  CHECK(copied_partition.parameters.empty());
  CHECK(copied_partition.sd.location == location + "/day=1");
  CHECK_FALSE(from.sandbox.has("t"));
}

TEST_CASE_METHOD(Sides, "an imported location on another file system is never taken for a path") {
  from.sandbox.write("t/rows");
  plant(at(sample_table("db", "t"), "hdfs://" + from.sandbox.path("t").string()));
  copy("import");
  CHECK_THAT(FAILURE(target.drop(target.table("db", "t"))),
             ContainsSubstring("not set up for that HDFS"));
  target.drop_table("db", "t", /*delete_data=*/false);
  CHECK(run_skep(sandbox, {"undrop", "db.t", "--store", sandbox.store()}).status == 0);
  CHECK(target.get(&Api::get_all_tables, "db") == Strings{"t"});
  CHECK(from.sandbox.has("t/rows"));
}

TEST_CASE_METHOD(Sides, "an imported table goes to the trash and back, however it is spelled") {
  from.sandbox.write("t/rows");
  plant(at(sample_table("db", "t"), "file://localhost" + from.sandbox.path("t/").string()));
  copy("import");
  target.drop(target.table("db", "t"));
  CHECK_FALSE(from.sandbox.has("t"));
  CHECK(run_skep(sandbox, {"undrop", "db.t", "--store", sandbox.store()}).status == 0);
  CHECK(from.sandbox.has("t/rows"));
}

TEST_CASE_METHOD(Sides, "imported directories are protected as any others") {
  from.sandbox.write("shared/rows");
  const hms::Table owner =
      source.create(at(sample_table("db", "owner"), from.sandbox.location("shared")));
  const std::string respelled = "file://" + from.sandbox.path("shared/").string();
  SECTION("of a table") { plant(external(at(sample_table("db", "user"), respelled))); }
  SECTION("of a partition") {
    const hms::Table user = external(at(partitioned("user"), from.sandbox.location("user")));
    plant(user, {sample_partition(user, {"1"}, respelled)});
  }
  copy("import");
  target.drop(owner);
  CHECK(from.sandbox.has("shared/rows"));
}

TEST_CASE_METHOD(Sides, "a table that is external by its type alone stays external") {
  const std::string verb = GENERATE("import", "export");
  from.sandbox.write("t/rows");
  hms::Table table = at(sample_table("db", "t"), from.sandbox.location("t"));
  table.tableType = "EXTERNAL_TABLE";
  table.parameters = {{"EXTERNAL", "FALSE"}, {"transient_lastDdlTime", "5"}};
  plant(table);
  copy(verb);
  target.drop(target.table("db", "t"));
  CHECK(from.sandbox.has("t/rows"));
}

TEST_CASE_METHOD(Sides, "aborted and open writes never become visible") {
  const hms::Table table = source.create(transactional(sample_table("db", "t")));
  commit_write(source, table);
  hms::AbortTxnRequest abort;
  abort.txnid = begin_write(source, table);
  source.abort_txn(abort);
  const std::int64_t open = begin_write(source, table);
  commit_write(source, table);

  SECTION("after an import") {
    const Outcome outcome = run("import");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.output, StartsWith("not copied: open writes to table db.t: write ids 3 "));
    CHECK(begin_write(target, table) > open + 1);
    const hms::TableValidWriteIds valid = write_ids(target, "db.t");
    CHECK(valid.writeIdHighWaterMark == 5);
    CHECK(valid.invalidWriteIds == std::vector<std::int64_t>{2, 3, 5});
    CHECK(valid.abortedBits == "\x03");
  }
  SECTION("because an export leaves the table behind") {
    const Outcome outcome = run("export");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.output,
               StartsWith("not copied: table db.t: ") && ContainsSubstring("(2, 3)"));
    CHECK(target.get(&Api::get_all_tables, "db").empty());
  }
}

TEST_CASE_METHOD(Sides, "a pattern chooses databases, and a later run completes their keys") {
  const std::string verb = GENERATE("import", "export");
  source.create_database(sample_database("other"));
  const hms::Table child = source.create(sample_table("db", "child"));
  add_keys(source, child, source.create(sample_table("other", "parent")));

  const Outcome outcome = run(verb, {"--databases", "x|db*"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.output, StartsWith("not copied: constraint db.child fk: its parent "
                                        "other.parent has not been copied\n"));
  CHECK(target.get(&Api::get_all_databases) == Strings{"db", "default"});
  copy(verb, {"--databases", "other"});
  copy(verb, {"--databases", "db"});
  CHECK(constraints(target, child).foreignKeys.size() == 1);
  CHECK(run(verb, {"--databases", "typo"}).errors ==
        "skep: no database of the source matches 'typo'\n");
}

TEST_CASE_METHOD(Sides, "what the target has is kept, and each difference is named") {
  const std::string verb = GENERATE("import", "export");
  const hms::Table changed = source.create(partitioned("changed"));
  copy(verb);
  hms::Table edited = target.table("db", "changed");
  edited.parameters["team"] = "ours";
  target.alter(edited);
  source.add(changed, {"new"});
  source.add(source.create(partitioned("taken")), {"1"});
  const hms::Table own = target.create(at(partitioned("taken"), sandbox.location("own")));
  target.create(sample_table("db", "more"));

  const Outcome checked = run(verb, {"--check"});
  CHECK_THAT(checked.output, ContainsSubstring("missing: partition db.changed day=new\n"));
  CHECK(target.partition_names(changed).empty());

  const Outcome outcome = run(verb);
  CHECK(outcome.status == 1);
  CHECK_THAT(
      outcome.output,
      ContainsSubstring("differs: table db.changed: parameters.team is unset on the source "
                        "and 'ours' on the target\n") &&
          ContainsSubstring("differs: table db.taken: sd.location is ") &&
          ContainsSubstring("not copied: contents of table db.taken") &&
          ContainsSubstring("extra: table db.more\n") &&
          ContainsSubstring("table              0         0         2         0         1\n"));
  CHECK(target.table("db", "changed").parameters.at("team") == "ours");
  CHECK(target.partition_names(changed) == Strings{"day=new"});
  CHECK(target.table("db", "taken") == own);
  CHECK(target.partition_names(own).empty());
}

TEST_CASE_METHOD(Sides, "a default database that is in use is not replaced") {
  target.create(sample_table("default", "own"));
  CHECK_THAT(run("import").output, ContainsSubstring("differs: database default: locationUri is "));
  CHECK(target.get(&Api::get_database, "default").locationUri == sandbox.location("warehouse"));
}

TEST_CASE_METHOD(Sides, "one partition that is refused holds back no other") {
  hms::Table table = at(partitioned("t"), from.sandbox.location("t"));
  plant(table, {sample_partition(table, {"1"}, from.sandbox.location("t/day=1")),
                sample_partition(table, {"2"}, "viewfs://nn/t")});
  const Outcome outcome = run("export");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.output, StartsWith("not copied: partition db.t day=2: Locations on 'viewfs'"));
  CHECK(target.partition_names(table) == Strings{"day=1"});
}

TEST_CASE_METHOD(Sides, "a transfer that is killed goes on when it is run again") {
  constexpr size_t kCount = 12'000;
  const std::string verb = GENERATE("import", "export");
  const hms::Table table = source.create(partitioned("t"));
  std::vector<hms::Partition> partitions;
  partitions.reserve(kCount);
  for (size_t i = 0; i < kCount; ++i)
    partitions.push_back(sample_partition(table, {absl::StrCat(i)}, from.sandbox.location("one")));
  source.add_partitions(partitions);

  Process first(sandbox, command(verb));
  REQUIRE(eventually([&] {
    Strings names;
    return FAILURE(target.get_partition_names(names, "db", "t", 1)) == "none" && !names.empty();
  }));
  first.stop(SIGKILL);
  copy(verb);
  CHECK(target.partition_names(table).size() == kCount);
}

TEST_CASE("import makes a store, but not for a source that does not answer") {
  Fixture from({"hive.metastore.limit.partition.request=2"});
  const hms::Table table = from.api.create(partitioned("t"));
  for (const char* day : {"1", "2", "3", "4", "5"}) from.api.add(table, {day});
  const Sandbox sandbox;
  const Strings command = {"import", "--from", from.server.uri(), "--store", sandbox.store()};
  CHECK_THAT(run_skep(sandbox, command).output, EndsWith(kEqual));
  CHECK(run_skep(sandbox, {"ls", "db.t", "--store", sandbox.store()}).output ==
        "day=1\nday=2\nday=3\nday=4\nday=5\n");

  from.server.kill();
  const Outcome outcome =
      run_skep(sandbox, {"import", "--from", from.server.uri(), "--warehouse", "w"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, StartsWith("skep: no metastore answers at " + from.server.uri()));
  CHECK_FALSE(sandbox.has("w"));
  CHECK_FALSE(sandbox.has(".local/share/skep/catalog.db"));
}

}  // namespace skep::test
