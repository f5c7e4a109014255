#include <skep/wire/token.h>

#include <ctime>

#include "security/fixtures/gss_client.h"
#include "security/fixtures/kdc.h"
#include "security/hosts.h"
#include "security/raw_peer.h"

namespace skep::test {
namespace {

struct WithKdc {
  [[nodiscard]] Server serve(const Strings& settings = {}) const {
    return Server(sandbox, kdc.settings() + settings, kdc.environment());
  }

  Sandbox sandbox;
  Kdc kdc;
};

/// `LOGIN as USER`, which a token tells.
std::string who(SecureApi& api) {
  const auto token = wire::Token::decode(api.get(&Api::get_delegation_token, "", ""));
  const auto about = wire::TokenIdentifier::decode(token.identifier);
  return about.real_user + " as " + about.owner;
}

std::string who(const Server& server, const Strings& settings) {
  SecureApi api(server, settings);
  return who(api);
}

}  // namespace

TEST_CASE_METHOD(WithKdc, "Kerberos says who is calling, and set_ugi changes nothing", "[sqlite]") {
  const Server server = serve();
  CHECK_THAT(login_failure(server, kdc.settings()), ContainsSubstring("No Kerberos credentials"));
  kdc.log_in("alice/laptop");
  SecureApi api(server, kdc.settings());
  CHECK(api.get(&Api::set_ugi, "hive", {"root"}) == Strings{"root"});
  CHECK(who(api) == "alice as alice");
  CHECK(login_failure(server,
                      kdc.settings() + Strings{"metastore.kerberos.principal=hive/_HOST@SKEP.TEST",
                                               absl::StrCat("metastore.uris=thrift://LocalHost:",
                                                            server.port())}) == "none");
}

TEST_CASE_METHOD(WithKdc, "a ticket for another service or another key is refused", "[sqlite]") {
  const Server server = serve();
  kdc.log_in("alice");
  CHECK_THAT(login_failure(server,
                           kdc.settings() + Strings{"metastore.kerberos.principal=HTTP/localhost"}),
             StartsWith("the metastore refused the login"));
  kdc.add_service("hive/localhost", "elsewhere.keytab");
  CHECK_THAT(login_failure(server, kdc.settings()), StartsWith("the metastore refused the login"));
  kdc.add_service("hive/localhost");
  kdc.log_in("alice");
  CHECK(login_failure(server, kdc.settings()) == "none");
}

TEST_CASE_METHOD(WithKdc, "the server refuses an expired ticket", "[sqlite]") {
  sandbox.write("strict.conf", "[libdefaults]\nclockskew = 0\n");
  Strings environment = kdc.environment();
  environment.front() += ":" + sandbox.path("strict.conf").string();
  const Server server(sandbox, kdc.settings(), environment);
  kdc.log_in("alice", "3s");
  const std::time_t expiry = std::time(nullptr) + 3;  // By the coarse clock that Kerberos reads.
  // Made now, because no client sends a ticket that it knows to have expired.
  const Strings logins = {sasl_start("GSSAPI", GssClient("hive/localhost").step()),
                          post(list_databases(), {"Authorization: " + kdc.negotiate()})};
  REQUIRE(eventually([&] { return std::time(nullptr) > expiry; }));
  for (const std::string& login : logins)
    CHECK_THAT(RawPeer(server).exchange(login), ContainsSubstring("Ticket expired"));
}

TEST_CASE_METHOD(WithKdc, "a principal of a trusted realm is a user only by a rule", "[sqlite]") {
  kdc.log_in("alice@OTHER.TEST");
  CHECK_THAT(login_failure(serve(), kdc.settings()),
             EndsWith("no rule of hadoop.security.auth_to_local applies to alice@OTHER.TEST"));
  const Server server = serve(
      {R"(hadoop.security.auth_to_local=RULE:[1:$1@$0](.*@OTHER\.TEST)s/@.*/_guest/ DEFAULT)"});
  CHECK(who(server, kdc.settings()) == "alice_guest as alice_guest");
}

TEST_CASE_METHOD(WithKdc, "an engine acts for a user by SASL's authorization id", "[sqlite]") {
  const Server server =
      serve(password_file(sandbox, {"trino"}) + Strings{"hadoop.proxyuser.trino.users=alice",
                                                        "hadoop.proxyuser.trino.hosts=localhost"});
  const auto acting = [](const std::string& user) {
    return Strings{"skep.client.proxy.user=" + user};
  };
  kdc.log_in("trino/worker");
  CHECK(who(server, kdc.settings() + acting("alice")) == "trino as alice");
  CHECK(who(server, kdc.settings() + acting("trino/worker@SKEP.TEST")) == "trino as trino");
  CHECK(login_failure(server, with_password("trino") + acting("alice")) == "none");
  for (const Strings& login : {kdc.settings(), with_password("trino")})
    CHECK_THAT(login_failure(server, login + acting("hive")),
               ContainsSubstring("trino is not allowed to impersonate hive"));
}

TEST_CASE_METHOD(WithKdc, "nothing gets by with less than hadoop.rpc.protection", "[sqlite]") {
  const auto only = [](const std::string& words) {
    return Strings{"hadoop.rpc.protection=" + words};
  };
  kdc.log_in("alice");
  const Server server = serve(only("privacy"));
  CHECK(login_failure(server, kdc.settings()) != "none");
  CHECK(login_failure(server, kdc.settings() + only("integrity")) != "none");
  CHECK(login_failure(server, kdc.settings() + only("authentication, privacy")) == "none");
  CHECK_THAT(
      RawPeer(server).exchange(post(list_databases(), {"Authorization: " + kdc.negotiate()})),
      StartsWith("HTTP/1.1 401") && ContainsSubstring("only under TLS"));

  sandbox.write(
      "token",
      SecureApi(server, kdc.settings() + only("privacy")).get(&Api::get_delegation_token, "", ""));
  const Strings token =
      kdc.settings() + Strings{"skep.client.token.file=" + sandbox.path("token").string()};
  CHECK(login_failure(server, token) != "none");
  CHECK(login_failure(server, token + only("privacy")) == "none");

  CHECK(login_failure(serve(), kdc.settings() + only("privacy")) != "none");
  CHECK_THAT(
      start_failure(sandbox, kdc.settings() + only("privacy") + password_file(sandbox, {"bob"}),
                    kdc.environment()),
      ContainsSubstring("asks for more than passwords"));
}

TEST_CASE_METHOD(WithKdc, "a client cannot choose a protection that it was not offered",
                 "[sqlite]") {
  const auto answer_to_choosing_none = [&](const std::string& protection) {
    const Server server = serve({"hadoop.rpc.protection=" + protection});
    const auto socket = open_socket(server.port());
    const auto ask = [&](const std::string& response) {
      wire::send(*socket, wire::encode_sasl_message(wire::SaslStatus::kOk, response));
      return wire::receive_sasl_message(*socket, 4096);
    };
    GssClient client("hive/localhost");
    wire::send(*socket, wire::encode_sasl_message(wire::SaslStatus::kStart, "GSSAPI"));
    ask(client.step(ask(client.step()).payload));
    return ask(client.sign({1, 0, 0, 0})).status;
  };
  kdc.log_in("alice");
  CHECK(answer_to_choosing_none("authentication") == wire::SaslStatus::kComplete);
  CHECK(answer_to_choosing_none("privacy") == wire::SaslStatus::kBad);
}

TEST_CASE_METHOD(WithKdc, "HTTP takes a Kerberos ticket, once", "[sqlite]") {
  kdc.log_in("alice");
  const LocalLogins logins(sandbox, kdc.settings());
  CHECK(logins.authenticator.log_in_by_http("", {}).challenges == Strings{"Negotiate"});
  const std::string header = kdc.negotiate();
  CHECK(logins.who(header) == "alice as alice");
  CHECK_THAT(logins.who(header), StartsWith("the Kerberos ticket is not valid"));
  CHECK_THAT(logins.who("Negotiate AAAA"), StartsWith("the Kerberos ticket is not valid"));
  CHECK_THAT(
      RawPeer(serve()).exchange(post(list_databases(), {"Authorization: " + kdc.negotiate()})),
      StartsWith("HTTP/1.1 200") && ContainsSubstring("WWW-Authenticate: Negotiate o"));
  kdc.log_in("alice@OTHER.TEST");
  CHECK_THAT(logins.who(kdc.negotiate()), StartsWith("no rule"));
}

TEST_CASE_METHOD(WithKdc, "Kerberos settings that cannot work stop the start", "[sqlite]") {
  const auto with = [&](const std::string& setting) {
    return start_failure(sandbox, kdc.settings() + Strings{setting}, kdc.environment());
  };
  sandbox.write("junk");
  CHECK_THAT(with("metastore.kerberos.keytab.file="), ContainsSubstring("keytab.file is not set"));
  CHECK_THAT(with("metastore.kerberos.keytab.file=gone"), ContainsSubstring("gone: No such file"));
  CHECK_THAT(with("metastore.kerberos.keytab.file=junk"), ContainsSubstring("junk has no key"));
  CHECK_THAT(with("metastore.kerberos.principal=hive"), ContainsSubstring("SERVICE/HOST@REALM"));
  CHECK_THAT(with("metastore.kerberos.principal=nobody/_HOST@SKEP.TEST"),
             ContainsSubstring("has no key for nobody/" + security::own_host_name() + "@",
                               Catch::CaseSensitive::No));
  CHECK_THAT(with("hadoop.rpc.protection=secrecy"), ContainsSubstring("'secrecy'"));
  CHECK_THAT(with("hadoop.security.auth_to_local=RULE:[1:$1"), ContainsSubstring("malformed rule"));
  CHECK_THAT(with("hive.cluster.delegation.token.max-lifetime=604800000"),
             ContainsSubstring("with its unit"));
  CHECK_THAT(start_failure(sandbox, kdc.settings(),
                           kdc.environment() + Strings{"SASL_PATH=" + sandbox.path().string()}),
             ContainsSubstring("no plugin for GSSAPI"));
}

}  // namespace skep::test
