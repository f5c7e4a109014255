#include <absl/strings/str_split.h>

#include "rpc/method_table.h"
#include "support/api.h"
#include "support/wire.h"

namespace skep::test {

TEST_CASE_METHOD(Fixture, "a connection's settings are its own") {
  api.setMetaConf("hive.metastore.try.direct.sql", "false");
  CHECK(api.get(&Api::getMetaConf, "metastore.try.direct.sql") == "false");
  CHECK(Api(server.port()).get(&Api::getMetaConf, "hive.metastore.try.direct.sql") == "true");
  CHECK(api.get(&Api::getMetaConf, "hive.metastore.client.socket.timeout") == "600s");
  CHECK(FAILURE(api.setMetaConf("hive.metastore.warehouse.dir", "/")) ==
        "Meta: Invalid configuration key hive.metastore.warehouse.dir");
  CHECK_THAT(
      FAILURE(api.setMetaConf("hive.metastore.try.direct.sql", "perhaps")),
      StartsWith(
          "Meta: Invalid configuration value perhaps for key hive.metastore.try.direct.sql by "));
}

TEST_CASE("get_config_value gives out only settings that are harmless") {
  Fixture fixture({"hive.metastore.keystore.password=secret"});
  const auto value = [&](const std::string& key) {
    return fixture.api.get(&Api::get_config_value, key, "fallback");
  };
  CHECK(value("hive.metastore.warehouse.dir") == fixture.sandbox.location("warehouse"));
  CHECK(value("hive.exec.default.partition.name") == "__HIVE_DEFAULT_PARTITION__");
  CHECK(value("hive.metastore.keystore.password") == "fallback");
  CHECK(value("hive.users.in.admin.role") == "fallback");
  CHECK_THAT(FAILURE(value("javax.jdo.option.ConnectionURL")), StartsWith("ConfigValSecurity: "));
}

TEST_CASE_METHOD(Fixture, "a connection says once who is calling") {
  CHECK(api.get(&Api::set_ugi, "etl", {"staff"}) == Strings{"staff"});
  CHECK(FAILURE(api.get(&Api::set_ugi, "root", {})) ==
        "Meta: This connection is already that of etl");
}

TEST_CASE("the method table has every call of every Hive version, and the manual lists it") {
  std::set<std::string> known = absl::StrSplit(
      read_file(SKEP_SOURCE_DIR "/tests/contract/hive_calls.txt"), '\n', absl::SkipEmpty());
  std::erase_if(known, [](const std::string& line) { return line.starts_with('#'); });
  std::set<std::string> listed;
  for (const auto& [name, row] : rpc::method_table()) listed.emplace(name);
  CHECK(listed == known);

  const std::string reference = run_skep(Sandbox(), {"methods", "--markdown"}).output;
  REQUIRE_THAT(reference, StartsWith("| Subject |"));
  CHECK_THAT(read_file(SKEP_SOURCE_DIR "/docs/compatibility.md"), ContainsSubstring(reference));
}

TEST_CASE_METHOD(
    Fixture, "every call answers a request with no arguments, and says if it is not supported") {
  Wire wire(server.port());
  for (const auto& [name, row] : rpc::method_table()) {
    if (name == "shutdown" || name == "reinitialize") continue;
    Encoder call;
    call.protocol().writeMessageBegin(std::string(name), apache::thrift::protocol::T_CALL, 0);
    call.protocol().writeFieldStop();
    const rpc::Message reply = wire.call(call.bytes());
    CAPTURE(name);
    CHECK_THAT(std::string(reply.body), !ContainsSubstring("Internal error"));
    if (row.effect != rpc::Method::Effect::kUnsupported) continue;
    CHECK_FALSE(is_success(reply));
    CHECK_THAT(std::string(reply.body), ContainsSubstring("is not supported"));
  }
}

TEST_CASE_METHOD(Fixture, "what Hive reads at start-up and on every query is there, and empty") {
  CHECK(api.getStatus() == 2);
  CHECK(api.get(&Api::getName) == "Skep");
  CHECK(api.get(&Api::get_indexes).empty());
  CHECK(api.get(&Api::show_compact).__isset.items);
  CHECK_FALSE(api.get(&Api::get_file_metadata).isSupported);
  CHECK(api.get(&Api::get_config_value, "hive.metastore.dml.events", "false") == "true");
  const std::string uuid = api.get(&Api::get_metastore_db_uuid);
  CHECK(uuid.size() == 36);
  CHECK(Api(Server(sandbox).port()).get(&Api::get_metastore_db_uuid) == uuid);
}

}  // namespace skep::test
