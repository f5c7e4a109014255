#include <absl/strings/str_split.h>

#include <regex>

#include "rpc/method_table.h"
#include "support/api.h"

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

TEST_CASE("the IDL and the method table name the same calls") {
  std::set<std::string> declared;
  const std::regex method(R"(^  [\w.<>, ]+ (\w+)\(.*)");
  const std::string idl = read_file(SKEP_SOURCE_DIR "/idl/metastore.thrift");
  for (const std::string& line : Strings(absl::StrSplit(idl, '\n'))) {
    if (std::smatch found; std::regex_match(line, found, method)) declared.insert(found[1]);
  }
  std::set<std::string> served;
  for (const auto& [name, row] : rpc::method_table()) served.emplace(name);
  CHECK(declared == served);
}

}  // namespace skep::test
