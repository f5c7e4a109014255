// Several servers on one PostgreSQL or MySQL, while they and it come and go.

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <skep/client.h>

#include <atomic>
#include <csignal>
#include <future>
#include <random>

#include <absl/strings/str_replace.h>
#include "catalog/moves.h"
#include "support/api.h"
#include "support/database_server.h"
#include "support/embedded.h"
#include "support/rows.h"

namespace skep::test {
namespace {

constexpr const char* kRetried = "(JDODataStoreException)";

/// Clients that each add one to a number in a table's parameters, by a conditional alter.
class Race {
 public:
  std::array<std::atomic<int>, 3> ports{};
  std::atomic<int> wins = 0;

  void run_client(const std::stop_token& stop, unsigned seed) {
    for (std::mt19937 random(seed); !stop.stop_requested();) {
      const std::string failure = FAILURE(Api api(ports.at(random() % ports.size()));
                                          for (int i = 0; i < 10; ++i) step(api, seed));
      if (failure == "none" || absl::StrContains(failure, "has been modified")) continue;
      if (!failure.starts_with("Transport") && !failure.ends_with(kRetried)) note_fault(failure);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  Strings faults;
  std::map<int, std::string> winners;  ///< By the number that they wrote.

 private:
  void step(Api& api, unsigned client) {
    const int known = acknowledged_;
    hms::Table table = api.table("default", "t");
    const int seen = std::stoi(table.parameters.at("n"));
    if (seen < known) note_fault(absl::StrCat("read ", seen, " after ", known));
    if (client % 3 == 0) return;
    table.parameters["n"] = std::to_string(seen + 1);
    table.parameters["by"] = std::to_string(++attempts_);
    api.alter(table, {{"expected_parameter_key", "n"},
                      {"expected_parameter_value", std::to_string(seen)}});
    const std::scoped_lock lock(mutex_);
    if (!winners.emplace(seen + 1, table.parameters["by"]).second)
      faults.push_back(absl::StrCat("two wrote ", seen + 1));
    acknowledged_ = std::max<int>(acknowledged_, seen + 1);
    ++wins;
  }

  void note_fault(const std::string& fault) {
    const std::scoped_lock lock(mutex_);
    faults.push_back(fault);
  }

  std::mutex mutex_;
  std::atomic<int> acknowledged_ = 0;
  std::atomic<int> attempts_ = 0;
};

struct Replicated : Fixture {
  DatabaseServer& database = DatabaseServer::shared(sandbox.backend());
};

}  // namespace

TEST_CASE(
    "three replicas lose no alter, read nothing stale and skip no event, through kills and "
    "restarts",
    "[servers]") {
  const Sandbox sandbox;
  DatabaseServer& database = DatabaseServer::shared(sandbox.backend());
  Race race;
  std::array<std::unique_ptr<Server>, 3> servers;
  const auto start = [&](size_t i) {
    servers.at(i) =
        std::make_unique<Server>(sandbox, Strings{"hive.metastore.event.message.factory=json"});
    race.ports.at(i) = servers.at(i)->port();
  };
  for (size_t i = 0; i < servers.size(); ++i) start(i);
  hms::Table table = sample_table("default", "t");
  table.parameters["n"] = "0";
  Api(race.ports[0]).create(table);

  std::vector<std::jthread> clients;
  for (unsigned seed = 1; seed <= 6; ++seed)
    clients.emplace_back(
        [&race, seed](const std::stop_token& stop) { race.run_client(stop, seed); });
  for (size_t round = 0; round < 24; ++round) {
    const int goal = race.wins + 40;
    REQUIRE(eventually([&] { return race.wins >= goal; }));
    if (round % 8 == 3) {
      database.crash();
      database.start();
    } else if (round % 8 == 6) {
      database.cut_connections(sandbox.database());
    } else {
      servers.at(round % 3)->kill();
      start(round % 3);
    }
  }
  clients.clear();
  CAPTURE(race.faults);
  CHECK(race.faults.empty());

  // The events are the history: each number once, in order, and by the client that was told so.
  Api api(race.ports[0]);
  hms::NotificationEventRequest request;
  int number = 0;
  while (request.lastEvent < api.get(&Api::get_current_notificationEventId).eventId) {
    for (const hms::NotificationEvent& event :
         api.get(&Api::get_next_notification, request).events) {
      REQUIRE(event.eventId == ++request.lastEvent);
      if (event.eventType != "ALTER_TABLE") continue;
      const std::string after = event.message.substr(event.message.find("tableObjAfterJson"));
      REQUIRE_THAT(after, ContainsSubstring(absl::StrCat(R"(\"n\":\")", ++number, R"(\")")));
      if (auto winner = race.winners.extract(number))
        REQUIRE_THAT(after,
                     ContainsSubstring(absl::StrCat(R"(\"by\":\")", winner.mapped(), R"(\")")));
    }
  }
  CHECK(race.winners.empty());
  for (const auto& port : race.ports)
    CHECK(Api(port).table("default", "t").parameters.at("n") == std::to_string(number));
}

TEST_CASE_METHOD(
    Replicated,
    "without its database a server fails calls in a way that clients retry, then resumes",
    "[servers]") {
  const hms::Table table = api.create(sample_table("db", "t"));
  Client client(server.uri());
  const auto check_fails = [&] {
    CHECK_THAT(FAILURE(api.table("db", "t")), StartsWith("Meta: the store ") && EndsWith(kRetried));
    CHECK_THAT(FAILURE(api.partition_names(table)), StartsWith("Application: the store "));
    CHECK_THAT(FAILURE(api.create(sample_table("db", "u"))),
               ContainsSubstring("is unavailable") && EndsWith(kRetried));
    try {
      client.get_table("db", "t");
      FAIL_CHECK("the client got an answer");
    } catch (const Error& error) {
      CHECK(error.kind() == ErrorKind::kUnreachable);
    }
  };
  SECTION("it has stopped") {
    database.crash();
    check_fails();
    database.start();
  }
  SECTION("it has gone silent") {
    database.signal(SIGSTOP);
    check_fails();
    database.signal(SIGCONT);
    CHECK(eventually([&] { return FAILURE(api.table("db", "t")) == "none"; }));
  }
  SECTION("it came back unnoticed") { database.cut_connections(sandbox.database()); }
  CHECK(api.table("db", "t") == table);
  api.create(sample_table("db", "u"));
}

TEST_CASE_METHOD(Replicated, "a database that was put back to an earlier state empties the cache",
                 "[servers]") {
  hms::Table table = api.create(sample_table("db", "t"));
  // No entry in the log tells of this, as after a restore with as many changes since.
  Prompt(sandbox).run("UPDATE skep_tables SET table_type = 'EXTERNAL_TABLE'");
  REQUIRE(api.table("db", "t") == table);
  database.cut_connections(sandbox.database());
  CHECK(api.table("db", "t").tableType == "EXTERNAL_TABLE");
}

TEST_CASE("a table without an index is read anew from a database that was put back", "[servers]") {
  Fixture fixture({"skep.cache.size=64KB"});
  Api& api = fixture.api;
  const hms::Table table = api.create(sample_table("db", "t", {column("p", "int")}));
  std::vector<hms::Partition> partitions;
  partitions.reserve(300);
  for (int i = 0; i < 300; ++i)
    partitions.push_back(sample_partition(table, {std::to_string(i)}, table.sd.location));
  api.add_partitions(partitions);
  const auto location = [&] { return api.partition(table, {"7"}).sd.location; };
  for (int read = 0; read < 3; ++read) REQUIRE(location() == table.sd.location);
  Prompt(fixture.sandbox).run("UPDATE skep_tables SET partition_base = 'file:/restored'");
  REQUIRE(location() == table.sd.location);
  DatabaseServer::shared(fixture.sandbox.backend()).cut_connections(fixture.sandbox.database());
  CHECK(location() == "file:/restored");
}

TEST_CASE(
    "a rename under way outlasts the loss of its connections, with another replica looking on",
    "[servers]") {
  const Sandbox sandbox;
  EmbeddedServer server(sandbox);
  const EmbeddedServer other(sandbox);
  Api api(server.port());
  sandbox.write("warehouse/t/rows");
  const hms::Table table = api.create(sample_table("default", "t"));
  std::string expected = "u";
  SECTION("it takes its lease again") {
    server.on_storage([&](std::string_view action, const std::string& /*path*/) {
      if (action != "move") return true;
      DatabaseServer::shared(sandbox.backend()).cut_connections(sandbox.database());
      catalog::recover_moves(other.context());
      return true;
    });
    api.rename(table, "default", "u");
  }
  SECTION("it was given up for dead") {
    server.on_storage([&](std::string_view action, const std::string& /*path*/) {
      if (action == "move")
        Prompt(sandbox).run("DELETE FROM skep_moves; DELETE FROM skep_claims WHERE kind = 3");
      return true;
    });
    CHECK_THAT(FAILURE(api.rename(table, "default", "u")),
               ContainsSubstring("out of reach for too long"));
    expected = "t";
  }
  SECTION("it was given up for dead, and the client has renamed the table through the other") {
    server.on_storage([&, has_woken = std::make_shared<bool>()](std::string_view action,
                                                                const std::string& /*path*/) {
      if (action != "move" || std::exchange(*has_woken, true)) return true;
      Prompt(sandbox).run("DELETE FROM skep_moves; DELETE FROM skep_claims WHERE kind = 3");
      Api(other.port()).rename(table, "default", "u");
      return true;
    });
    CHECK(FAILURE(api.rename(table, "default", "u")) != "none");
  }
  CHECK(api.get(&Api::get_all_tables, "default") == Strings{expected});
  CHECK(sandbox.files("warehouse") == Strings{expected + "/rows"});
}

TEST_CASE("after a switchover, nothing more is read from the old primary", "[mysql]") {
  const Sandbox sandbox;
  const DatabaseServer& first = DatabaseServer::shared(Backend::kMysql);
  const DatabaseServer second(Backend::kMysql);
  const std::string promoted = second.url(sandbox.database());
  const std::string both = absl::StrReplaceAll(
      sandbox.store(), {{"/test", absl::StrCat(",localhost:", second.port(), "/test")}});
  Process reader(sandbox, {"serve", "--port=0", "--store=" + both});
  Api api(reader.wait_for_port());
  REQUIRE(api.get(&Api::get_all_tables, "default").empty());
  REQUIRE(run_skep(sandbox, {"backup", "copy", "--store=" + sandbox.store()}).status == 0);
  REQUIRE(
      run_skep(sandbox, {"restore", "copy", "--store=" + promoted + "&createDatabaseIfNotExist"})
          .status == 0);

  const auto administrator = sql::open_driver(first.url("mysql"), sql::IfMissing::kFail);
  const auto sql = administrator->connect();
  sql->change_schema("SET GLOBAL read_only = 1");
  Process writer(sandbox, {"serve", "--port=0", "--store=" + promoted});
  Api(writer.wait_for_port()).create(sample_table("default", "t"));
  CHECK(api.get(&Api::get_all_tables, "default") == Strings{"t"});
  CHECK_THAT(FAILURE(api.create(sample_table("default", "t"))), StartsWith("AlreadyExists"));
  sql->change_schema("SET GLOBAL read_only = 0");
}

TEST_CASE("replicas that all keep house empty the trash once, without an error") {
  const Strings settings = {"skep.trash.retention=1s", "hive.txn.timeout=1s",
                            "skep.audit.enabled=false",
                            "hive.metastore.event.db.listener.timetolive=1s"};
  Fixture fixture(settings);
  const Server second(fixture.sandbox, settings);
  const Server third(fixture.sandbox, settings);
  for (int i = 0; i < 30; ++i) {
    fixture.sandbox.write(absl::StrCat("db/t", i, "/rows"));
    fixture.api.drop(fixture.api.create(sample_table("db", absl::StrCat("t", i))));
  }
  CHECK(eventually([&] {
    return rows_in<"skep_trash">(fixture.sandbox) + rows_in<"skep_moves">(fixture.sandbox) +
               rows_in<"skep_events">(fixture.sandbox) ==
           0;
  }));
  CHECK(fixture.sandbox.files("warehouse").empty());
  for (const Server* server : {&std::as_const(fixture.server), &second, &third})
    CHECK(std::ranges::count(server->errors(), '\n') == 1);
}

TEST_CASE("a batch of partitions takes far fewer statements than it has partitions", "[mysql]") {
  constexpr int kCount = 4000;
  const Sandbox sandbox;
  const EmbeddedServer server(sandbox);
  Api api(server.port());
  const hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
  std::vector<hms::Partition> batch;
  hms::PartitionsStatsRequest statistics;
  for (int i = 0; i < kCount; ++i) {
    batch.push_back(sample_partition(table, {std::to_string(i)}));
    statistics.partNames.push_back(absl::StrCat("p=", i));
  }
  statistics.dbName = "default";
  statistics.tblName = "t";
  statistics.colNames = {"id"};
  const Prompt prompt(sandbox);
  const auto statements_of = [&](const std::function<void()>& call) {
    const auto so_far = [&] {
      const auto row = prompt->query<"SHOW GLOBAL STATUS LIKE 'Questions'">();
      return row->next() ? row->integer(1) : 0;
    };
    const std::int64_t before = so_far();
    call();
    return so_far() - before;
  };
  CHECK(statements_of([&] { api.add_partitions(batch); }) < kCount / 10);
  CHECK(statements_of([&] {
          api.get(&Api::get_partitions_by_names, "default", "t", statistics.partNames);
        }) < kCount / 10);
  CHECK(statements_of([&] { api.get(&Api::get_aggr_stats_for, statistics); }) < kCount / 10);
}

}  // namespace skep::test
