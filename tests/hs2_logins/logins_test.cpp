#include <catch2/generators/catch_generators.hpp>

#include "hs2_logins/front_door.h"
#include "security/fixtures/certificates.h"
#include "security/fixtures/jwt_signer.h"
#include "security/fixtures/kdc.h"
#include "security/raw_peer.h"

namespace skep::test {
namespace {

std::map<std::string, std::string> acting_for(const std::string& user) {
  return {{"hive.server2.proxy.user", user}};
}

Strings tls_of(const Authority& authority) {
  return {"hive.server2.use.SSL=true", "skep.tls.certificate=" + authority.path("server.crt"),
          "skep.tls.key=" + authority.path("server.key")};
}

Strings kerberos_of(const Kdc& kdc) {
  return {"hive.server2.authentication=KERBEROS",
          "hive.server2.authentication.kerberos.principal=hive/localhost@SKEP.TEST",
          "hive.server2.authentication.kerberos.keytab=" + kdc.path("server.keytab")};
}

}  // namespace

TEST_CASE("without a login HiveServer2 believes any name", "[sqlite]") {
  const Sandbox sandbox;
  const FrontDoor server(sandbox, on_both_ports() + Strings{"hive.server2.authentication=NONE",
                                                            "hive.server2.enable.doAs=false"});
  CHECK(visitor(server, {}) == "claimed");
  CHECK(visitor(server, with_password("alice")) == "alice");
  CHECK(visitor(server, with_password("alice") + over_cliservice()) == "alice");
  CHECK(visitor(server, with_password("alice"), acting_for("bob")) == "bob");
  CHECK_THAT(visitor(server, {}, acting_for("two\nlines")), ContainsSubstring("not plain text"));
  CHECK(RawPeer(server.port()).exchange(sasl_start("PLAIN", std::string(2, '\0'))) ==
        wire::encode_sasl_message(wire::SaslStatus::kComplete, ""));
}

TEST_CASE("HiveServer2's passwords are its own, and proxies need leave", "[sqlite]") {
  const Sandbox sandbox;
  const Strings settings =
      on_both_ports() + password_file(sandbox, {"carol"}) +
      hiveserver2_passwords(sandbox, {"alice", "hue"}) +
      Strings{"hadoop.proxyuser.hue.users=bob", "hadoop.proxyuser.hue.hosts=127.0.0.1"};
  const FrontDoor server(sandbox, settings);
  const FrontDoor strict(sandbox, settings + Strings{"hive.server2.allow.user.substitution=false"});
  for (const Strings& way : {Strings{}, over_cliservice()}) {
    const Strings hue = way + with_password("hue");
    CHECK(visitor(server, way + with_password("alice")) == "alice");
    CHECK_THAT(visitor(server, way + with_password("carol")), ContainsSubstring("wrong user name"));
    CHECK_THAT(visitor(server, way), StartsWith("refused"));
    CHECK(visitor(server, hue, acting_for("bob")) == "bob");
    CHECK(visitor(server, hue + Strings{"skep.client.proxy.user=bob"}) == "bob");
    CHECK_THAT(visitor(server, hue, acting_for("alice")), ContainsSubstring("not allowed to imp"));
    CHECK_THAT(visitor(strict, hue, acting_for("bob")), ContainsSubstring("is not allowed"));
    CHECK_THAT(visitor(strict, hue + Strings{"skep.client.proxy.user=bob"}), StartsWith("refused"));
  }
  CHECK_THAT(server.errors(), ContainsSubstring("in the clear, because hive.server2.use.SSL"));
  CHECK_THAT(server.errors(), !ContainsSubstring("s3cret"));
}

TEST_CASE("HiveServer2 has TLS on both ports, and certificates can log in", "[sqlite]") {
  const Sandbox sandbox;
  const Authority authority;
  authority.issue("dora");
  const FrontDoor server(sandbox, on_both_ports() + tls_of(authority));
  const FrontDoor mutual(sandbox,
                         on_both_ports() + tls_of(authority) +
                             Strings{"skep.tls.client.login=true",
                                     "skep.tls.client.authorities=" + authority.path("ca.crt")});
  for (const Strings& way : {Strings{}, over_cliservice()}) {
    const Strings alice = way + with_password("alice");
    const Strings secure = alice + authority.client_settings();
    CHECK(visitor(server, secure) == "alice");
    CHECK_THAT(visitor(server, alice), StartsWith("refused"));
    CHECK(visitor(mutual, secure + authority.showing("dora")) == "dora");
    CHECK_THAT(visitor(mutual, secure), StartsWith("refused"));
  }
}

TEST_CASE("HiveServer2 takes JWTs over HTTP", "[sqlite]") {
  const Sandbox sandbox;
  const JwtSigner signer;
  sandbox.write("keys.json", signer.key_set());
  const FrontDoor server(
      sandbox,
      on_both_ports() + Strings{"hive.server2.authentication=JWT", "skep.jwt.audience=skep",
                                "hive.server2.authentication.jwt.jwks.url=file://" +
                                    sandbox.path("keys.json").string()});
  const auto with = [&](const std::string& token) {
    return visitor(server, with_jwt(sandbox, token) + over_cliservice());
  };
  CHECK(with(signer.sign("alice")) == "alice");
  CHECK_THAT(with(signer.sign("alice", {{"aud", "another"}})), StartsWith("refused"));
  CHECK_THAT(with(JwtSigner().sign("alice")), StartsWith("refused"));
  CHECK_THAT(visitor(server, with_password("alice")), StartsWith("refused"));
  CHECK_THAT(visitor(server, with_password("alice") + over_cliservice()), StartsWith("refused"));
}

TEST_CASE("HiveServer2 takes Kerberos with the protection that it asks for", "[sqlite]") {
  const Sandbox sandbox;
  const Kdc kdc;
  const auto [quality, right, wrong] = GENERATE(
      table<std::string, std::string, std::string>({{"auth", "authentication", "privacy"},
                                                    {"auth-int", "integrity", "authentication"},
                                                    {"auth-conf", "privacy", "integrity"}}));
  const FrontDoor server(sandbox,
                         kerberos_of(kdc) + Strings{"hive.server2.thrift.sasl.qop=" + quality},
                         kdc.environment());
  kdc.log_in("alice/laptop");
  CHECK(visitor(server, kdc.settings() + Strings{"hadoop.rpc.protection=" + right}) == "alice");
  CHECK_THAT(visitor(server, kdc.settings() + Strings{"hadoop.rpc.protection=" + wrong}),
             StartsWith("refused"));
  CHECK_THAT(visitor(server, with_password("alice")), ContainsSubstring("accepts: GSSAPI"));
  CHECK_THAT(visitor(server, {}), StartsWith("refused"));
}

}  // namespace skep::test
