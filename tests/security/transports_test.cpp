// What must hold for every way of connecting.

#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <future>
#include <optional>

#include "security/fixtures/certificates.h"
#include "security/fixtures/jwt_signer.h"
#include "security/fixtures/kdc.h"
#include "security/raw_peer.h"
#include "store/transaction.h"
#include "support/rows.h"

namespace skep::test {
namespace {

/// A server that takes one kind of login, and the settings with which alice gets in.
struct Setup {
  Setup(const std::string& way, bool uses_tls) {
    Strings settings;
    if (uses_tls) {
      settings = authority.server_settings();
      stranger = authority.client_settings();
    }
    if (way.ends_with("over HTTP")) stranger = stranger + over_http();
    Strings login;
    if (way.starts_with("password")) {
      settings = settings + password_file(sandbox, {"alice"});
      login = with_password("alice");
    } else if (way.starts_with("JWT")) {
      const JwtSigner signer;
      settings = settings + signer.server_settings(sandbox);
      login = with_jwt(sandbox, signer.sign("alice"));
    } else if (!way.starts_with("none")) {
      login = kdc.emplace().settings();
      if (way.ends_with("privacy")) login.emplace_back("hadoop.rpc.protection=privacy");
      if (way.ends_with("integrity")) login.emplace_back("hadoop.rpc.protection=integrity");
      settings = settings + login;
      environment = kdc->environment();
      kdc->log_in("alice");
    }
    server.emplace(sandbox, settings, environment);
    alice = stranger + login;
    if (!way.starts_with("token")) return;
    sandbox.write("token", SecureApi(*server, alice).get(&Api::get_delegation_token, "alice", ""));
    alice.push_back("skep.client.token.file=" + sandbox.path("token").string());
    kdc->log_out();
  }

  Sandbox sandbox;
  Authority authority;
  std::optional<Kdc> kdc;
  std::optional<Server> server;
  Strings environment;
  Strings stranger;
  Strings alice;
};

}  // namespace

TEST_CASE("the client and the commands work with every login, and not without", "[sqlite]") {
  const auto [way, uses_tls] = GENERATE(table<std::string, bool>({
      {"password", false},
      {"password", true},
      {"password over HTTP", false},
      {"JWT over HTTP", false},
      {"JWT over HTTP", true},
      {"Kerberos", false},
      {"Kerberos with integrity", false},
      {"Kerberos with privacy", false},
      {"Kerberos with privacy", true},
      {"token", false},
      {"token", true},
      {"token with integrity", false},
      {"token with privacy", false},
  }));
  CAPTURE(way, uses_tls);
  const Setup setup(way, uses_tls);
  const Server& server = *setup.server;

  hms::Table table = sample_table("default", "t");
  table.parameters["large"] = std::string(300'000, 'x');  // Several frames and records.
  Client(options_for(server, setup.alice)).create_table(table);
  const Strings compact = {"metastore.thrift.compact.protocol.enabled=true",
                           "metastore.thrift.framed.transport.enabled=true"};
  CHECK((Client(options_for(server, setup.alice + compact))
             .get_table("default", "t")
             .parameters.at("large") == table.parameters["large"]));

  SecureApi api(server, setup.alice);
  api.get(&Api::get_table, "default", "t");
  const bool is_readable = api.tap().traffic.find("xxxxxxxx") != std::string::npos;
  CHECK(is_readable == !(uses_tls || way.ends_with("privacy")));

  const auto run = [&](const Strings& arguments, const Strings& settings) {
    return run_with(setup.sandbox, arguments, settings, setup.environment);
  };
  const Outcome listing = run({"ls", "default", "--uri", server.uri()}, setup.alice);
  CHECK(listing.output + listing.errors == "t\n");
  CHECK(run({"import", "--from", server.uri(), "--store=sqlite:copy.db"}, setup.alice).status == 0);
  CHECK(run({"ls", "default", "--store=sqlite:copy.db"}, setup.alice).output == "t\n");
  api.drop_table("default", "t", false);
  CHECK(run({"export", "--to", server.uri(), "--store=sqlite:copy.db"}, setup.alice).status == 0);
  CHECK(run({"show", "default.t", "--uri", server.uri()}, setup.alice).status == 0);
  CHECK_THAT(server.errors(), !ContainsSubstring("refused") && !ContainsSubstring("closed"));

  CHECK(login_failure(server, setup.stranger) != "none");
  CHECK(times_logged(server, "refused a login from 127.0.0.1: no credentials were given") == 1);
  CHECK(run({"ls", "--uri", server.uri()}, setup.stranger).status == 1);
}

TEST_CASE("no form of a call is answered without the login or the TLS that is on", "[sqlite]") {
  const auto [way, uses_tls] = GENERATE(table<std::string, bool>({{"none", true},
                                                                  {"password", false},
                                                                  {"password", true},
                                                                  {"JWT", false},
                                                                  {"Kerberos", false}}));
  CAPTURE(way, uses_tls);
  const Setup setup(way, uses_tls);
  const std::string call = list_databases();
  const std::string compact = "\x82\x21\x01\x11get_all_databases" + std::string(1, '\0');
  for (const std::string& bytes :
       {call, framed(call), compact, framed(compact), post(call),
        post(call, {"x-actor-username: alice"}), sasl_start("ANONYMOUS", "") + framed(call),
        sasl_start("EXTERNAL", "alice") + framed(call), sasl_start("PLAIN", "") + framed(call),
        sasl_start("GSSAPI", "") + framed(call), sasl_start("DIGEST-MD5", "") + framed(call)}) {
    const std::string reply = RawPeer(*setup.server).exchange(bytes);
    CHECK_THAT(reply, !ContainsSubstring("get_all_databases"));
    if (uses_tls) CHECK(reply.empty());
  }
  if (uses_tls) CHECK(RawPeer(*setup.server).exchange(plain_login("alice") + framed(call)).empty());
}

TEST_CASE("SIGTERM lets a running call finish, and closes idle connections") {
  const auto [way, uses_tls] =
      GENERATE(table<std::string, bool>({{"none", false},
                                         {"none", true},
                                         {"none over HTTP", false},
                                         {"password", true},
                                         {"JWT over HTTP", true},
                                         {"Kerberos with privacy", false}}));
  CAPTURE(way, uses_tls);
  Setup setup(way, uses_tls);
  Server& server = *setup.server;
  SecureApi idle(server, setup.alice);
  idle.get(&Api::get_all_databases);
  SecureApi api(server, setup.alice);
  api.get(&Api::get_all_databases);

  const Prompt other_writer(setup.sandbox);
  other_writer->begin_write();
  store::lock_counters(*other_writer).get();
  const int writes = api.tap().writes;
  auto call = std::async([&] { return FAILURE(api.create_database(sample_database("late"))); });
  CHECK(eventually([&] { return api.tap().writes > writes; }));
  ::kill(server.id(), SIGTERM);
  CHECK_THAT(FAILURE(wire::receive_exactly(*idle.tap().socket, 1)), EndsWith("was closed"));
  CHECK(server.is_running());
  other_writer->rollback();
  CHECK(call.get() == "none");
  CHECK(server.wait() == 0);
}

}  // namespace skep::test
