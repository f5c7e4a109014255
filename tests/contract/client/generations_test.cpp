// How the client suits itself to servers that are not Skep.

#include <catch2/generators/catch_generators.hpp>

#include "mock_hive.h"

namespace skep::test {
namespace {

AlterResult commit(Client& client, const std::string& expected) {
  hms::Table table = client.get_table("db", "t");
  table.parameters["version"] = "2";
  return client.alter_table_if("db", "t", table, {"version", expected});
}

}  // namespace

TEST_CASE("the client finds out which Hive it talks to") {
  const auto kind = [](const Traits& traits) {
    const MockHive hive(traits);
    return Client(hive.uri(), {}).server_kind();
  };
  CHECK(kind({.has_catalogs = false}) == ServerKind::kHive2);
  CHECK(kind({}) == ServerKind::kHive3);
  CHECK(kind({.version = "4.0.1"}) == ServerKind::kHive4);
}

TEST_CASE("the client names its catalog to those who know of catalogs") {
  const MockHive newer({.version = "4.0.1"});
  Client client(newer.uri(),
                {.send_user = false, .catalog = "spark", .processor_capabilities = {"EXTREAD"}});
  client.get_database("db");
  client.get_table("db", "t");
  CHECK(newer.diary() == Strings{"get @spark#db", "catalog spark", "can EXTREAD"});

  MockHive older({.has_catalogs = false});
  older.fail("get_table_req", Fault::kUnknownMethod);
  Client plain(older.uri(), {.send_user = false, .catalog = "hive"});
  plain.get_database("db");
  CHECK(plain.get_table("db", "t").tableName == "t");
  CHECK(older.diary() == Strings{"get db"});
  CHECK(KIND(Client(older.uri(), {.catalog = "spark"})) == ErrorKind::kUnsupported);
}

TEST_CASE("a server that would ignore a condition is never sent the alter") {
  const MockHive hive(
      GENERATE(Traits{.has_catalogs = false}, Traits{}, Traits{.version = "4.0.0-alpha-2"}));
  Client client(hive.uri(), {.send_user = false});
  CHECK(KIND(commit(client, "1")) == ErrorKind::kUnsupported);
  CHECK(hive.diary().empty());
}

TEST_CASE("what one server honours is not assumed of the next") {
  MockHive patched({.has_catalogs = false, .honours_conditions = true});
  const MockHive unpatched({.has_catalogs = false});
  Client client(patched.uri() + "," + unpatched.uri(), {.send_user = false});
  CHECK(commit(client, "0") == AlterResult::kConflict);
  CHECK(commit(client, "1") == AlterResult::kAltered);
  CHECK(patched.count("alter_table_with_environment_context") == 3);
  patched.fail("get_table_req", Fault::kHangUp);
  CHECK(KIND(commit(client, "1")) == ErrorKind::kUnsupported);
  CHECK(unpatched.diary().empty());
}

TEST_CASE("Hive 2's failure to list names is not taken for a missing table") {
  const MockHive hive({.has_catalogs = false});
  Client client(hive.uri(), {});
  CHECK(KIND(client.partition_names("broken", "t")) == ErrorKind::kFailed);
  CHECK(KIND(client.partition_names("db", "none")) == ErrorKind::kNoSuchObject);
}

TEST_CASE("the client filters names on Hive, in every encoding") {
  const bool framed = GENERATE(false, true);
  const bool compact = GENERATE(false, true);
  MockHive hive({.framed = framed, .compact = compact});
  Client client(hive.uri(), {.framed_transport = framed, .compact_protocol = compact});
  CHECK(KIND(client.partition_names("db", "t", "day >")) == ErrorKind::kInvalidInput);
  hive.fail("get_partitions_by_filter", Fault::kUnknownMethod, 1);
  CHECK(KIND(client.partition_names("db", "t", "day > '7'")) == ErrorKind::kUnsupported);
  CHECK(client.partition_names("db", "t", "day > '7'") == Strings{"day=8", "day=9"});
  CHECK(hive.count("set_ugi") == 1);
}

TEST_CASE("events that have expired are an error, never a silent gap") {
  const MockHive hive({.latest_event = 7, .kept_events = {3, 4, 6}});
  Client client(hive.uri(), {});
  CHECK(KIND(client.events_after(0)) == ErrorKind::kEventsMissing);
  CHECK(client.events_after(2).size() == 2);
  CHECK(KIND(client.events_after(4)) == ErrorKind::kEventsMissing);
  CHECK(KIND(client.events_after(6)) == ErrorKind::kEventsMissing);
  CHECK(client.events_after(7).empty());
  CHECK(KIND(client.events_after(8)) == ErrorKind::kEventsMissing);
  CHECK(KIND(client.events_after(2, 0)) == ErrorKind::kInvalidInput);
}

}  // namespace skep::test
