#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <optional>

#include "hs2_logins/front_door.h"
#include "security/raw_peer.h"

namespace skep::test {
namespace {

/// The start of a call whose arguments are for the test to add.
std::string call_of(const std::string& name) {
  return absl::StrCat(std::string_view("\x80\x01\x00\x01", 4), framed(name),
                      wire::length_prefix(1));
}

/// The start of the field with id 1.
std::string field(char type) { return {type, '\0', '\x01'}; }

}  // namespace

TEST_CASE("hiveserver2 starts under Hive's names, and stops on either signal") {
  const Sandbox sandbox;
  const auto [words, signal] = GENERATE(
      table<Strings, int>({{{compat_program("hiveserver2")}, SIGINT},
                           {{compat_program("hive"), "--service", "hiveserver2"}, SIGTERM}}));
  Process server(sandbox,
                 Process::Other(words + Strings{"-hiveconf", "hive.cli.print.header=true"}),
                 {"HIVE_SERVER2_THRIFT_PORT=0"});
  Visit visit(announced_port(server), {});
  CHECK_THAT(server.errors(), ContainsSubstring(" serving jdbc:hive2://127.0.0.1:"));
  CHECK(visit.run("SHOW DATABASES") == Strings{"default"});
  CHECK(server.stop(signal) == 0);
}

TEST_CASE("a running statement ends when its client hangs up or the server stops", "[sqlite]") {
  const Sandbox sandbox;
  FrontDoor server(sandbox);
  const auto wait_for = [&](const char* words) {
    return eventually([&] { return absl::StrContains(server.errors(), words); });
  };
  std::optional<Visit> visit(std::in_place, server, with_password("alice"));
  visit->run("CREATE VIEW many AS SELECT posexplode(split(space(20000), ' ')) AS (n, blank)");
  visit->send(
      "CREATE TABLE endless AS SELECT max(md5(concat(a.n, b.n, c.n))) FROM many a, many b, many c");
  REQUIRE(wait_for("lock on default.endless"));
  if (GENERATE(true, false)) {
    visit.reset();
  } else {
    CHECK(server.stop(SIGTERM) == 0);
  }
  CHECK(wait_for("call=unlock"));
  CHECK(sandbox.files("warehouse").empty());
}

TEST_CASE("the environment overrides hiveserver2-site.xml, and a flag overrides both") {
  const Sandbox sandbox;
  sandbox.write("conf/hiveserver2-site.xml",
                site_file({{"hive.server2.thrift.port", "never"},
                           {"hive.server2.transport.mode", "http"},
                           {"hive.server2.thrift.bind.host", "127.0.0.3"}}));
  Process server(sandbox, Strings{"hiveserver2", "-p", "0"},
                 {"HIVE_CONF_DIR=conf", "HIVE_SERVER2_THRIFT_PORT=nor this",
                  "HIVE_SERVER2_THRIFT_BIND_HOST=127.0.0.2"});
  CHECK(announced_port(server, "/;transportMode=http;httpPath=cliservice ") != 10001);
  CHECK_THAT(server.errors(), ContainsSubstring("jdbc:hive2://127.0.0.2:"));
}

TEST_CASE("what hiveserver2 cannot give stops it before it makes a store", "[sqlite]") {
  const Sandbox sandbox;
  const auto [setting, words] = GENERATE(table<std::string, std::string>({
      {"hive.server2.authentication=LDAP", "asks for a login other than"},
      {"hive.server2.authentication=KERBEROS,saml", "asks for a login other than"},
      {"hive.server2.authentication=KERBEROS", "authentication.kerberos.keytab is not set"},
      {"hive.server2.authentication=JWT", "need hive.server2.authentication.jwt.jwks.url"},
      {"hive.security.authorization.enabled=true", "asks for authorization"},
      {"hive.server2.session.hook=org.example.Guard", "asks for a Java hook"},
      {"hive.server2.builtin.udf.blacklist=reflect,md5", "asks for a ban"},
      {"hive.server2.use.ssl=true", "must be spelled hive.server2.use.SSL"},
      {"hive.server2.use.SSL=true", "nor hive.server2.keystore.path is set"},
      {"hive.server2.thrift.sasl.qop=privacy", "expected auth, auth-int or auth-conf"},
      {"hive.server2.transport.mode=pigeon", "expected binary, http or all"},
      {"skep.hiveserver2.password.file=gone", "gone: No such file"},
      {"metastore.sasl.enabled=true", "would let anyone in"},
      {"skep.password.file=passwords", "would let anyone in"},
      {"metastore.use.SSL=true", "set hive.server2.use.SSL=true"},
  }));
  CHECK_THAT(refusal_to_start(sandbox, {setting}), ContainsSubstring(words));
  CHECK_FALSE(sandbox.has("warehouse"));
}

TEST_CASE("HiveServer2's keys stop neither the metastore nor skep sql", "[sqlite]") {
  const Sandbox sandbox;
  const Strings settings = {"hive.server2.authentication=LDAP", "hive.server2.thrift.port=none",
                            "hive.security.authorization.enabled=true", "hive.server2.use.SSL=true",
                            "skep.tls.certificate=server.crt"};
  CHECK(login_failure(Server(sandbox, settings), {}) == "none");
  CHECK(run_with(sandbox, {"sql", "-e", "SELECT 1"}, settings).output == "1\n");
}

TEST_CASE("hiveserver2 closes on what is past a limit or on the wrong port", "[sqlite]") {
  const Sandbox sandbox;
  const FrontDoor server(sandbox, on_both_ports() + Strings{"skep.stall.timeout=200ms"});
  std::string nested = call_of("OpenSession");
  for (int depth = 0; depth < 100; ++depth) nested += field('\x0c');
  const std::vector<std::tuple<int, std::string, std::string>> cases = {
      {server.port(), nested, "nested too deeply"},
      {server.port(), call_of("OpenSession") + field('\x0b') + wire::length_prefix(1U << 30U),
       "larger than 104857600 bytes"},
      {server.port(), call_of("OpenSession") + field('\x0b') + wire::length_prefix(1U << 26U),
       "stalled within"},
      {server.port(), call_of("OpenSession") + field('\x0c') + std::string(2, '\0'),
       "Invalid data"},
      {server.port(), post(""), "it speaks HTTP, which"},
      {server.http_port(), plain_login("alice"), "does not speak HTTP"},
      {server.http_port(), post(""), "is not for /cliservice"},
  };
  for (const auto& [port, bytes, words] : cases) {
    RawPeer peer(port);
    peer.send(bytes);
    peer.drain();
    CHECK_THAT(server.errors(), ContainsSubstring(words));
  }
  CHECK_THAT(RawPeer(server.port()).exchange(list_databases()),
             ContainsSubstring("Invalid method name: 'get_all_databases'"));
  CHECK(visitor(server, {}) == "claimed");
}

}  // namespace skep::test
