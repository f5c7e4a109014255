#include "security/fixtures/certificates.h"
#include "security/raw_peer.h"

namespace skep::test {
namespace {

struct WithAuthority {
  Sandbox sandbox;
  Authority authority;
  Strings trusting = authority.client_settings();
  Strings long_ago = {"-not_before", "20200101000000Z", "-not_after", "20200102000000Z"};
};

}  // namespace

TEST_CASE_METHOD(WithAuthority, "the client verifies the server's certificate and name",
                 "[sqlite]") {
  const Server server(sandbox, authority.server_settings());
  CHECK(login_failure(server, trusting) == "none");
  CHECK_THAT(login_failure(server, {"metastore.use.SSL=true"}),
             ContainsSubstring("certificate verify failed"));
  CHECK_THAT(login_failure(server, Authority().client_settings()),
             ContainsSubstring("certificate verify failed"));
  const Strings by_name =
      trusting + Strings{absl::StrCat("metastore.uris=thrift://localhost:", server.port())};
  CHECK_THAT(login_failure(server, by_name), ContainsSubstring("hostname mismatch"));
  CHECK(login_failure(server, by_name + Strings{"skep.client.tls.verify.host=false"}) == "none");
  CHECK_THAT(login_failure(server, {}),
             EndsWith("do the settings for TLS and the login match the server's?"));
  CHECK(times_logged(server, "it does not speak TLS") == 1);

  authority.issue("server", {"-addext", "subjectAltName=DNS:localhost"});
  CHECK_THAT(login_failure(Server(sandbox, authority.server_settings()), trusting),
             ContainsSubstring("IP address mismatch"));
  authority.issue("server", long_ago + Strings{"-addext", "subjectAltName=IP:127.0.0.1"});
  CHECK_THAT(login_failure(Server(sandbox, authority.server_settings()), trusting),
             ContainsSubstring("certificate has expired"));
  CHECK(login_failure(Server(sandbox), trusting) != "none");
}

TEST_CASE_METHOD(WithAuthority, "a server can require a client's certificate", "[sqlite]") {
  const Authority other;
  other.issue("alice");
  authority.issue("alice");
  authority.issue("old", long_ago);
  for (const char* banned : {"TLSv1.2", "TLSv1.3"}) {
    const Server server(sandbox,
                        authority.asking_server_settings() +
                            Strings{absl::StrCat("hive.ssl.protocol.blacklist=SSLv3,", banned)});
    CHECK(login_failure(server, trusting + authority.showing("alice")) == "none");
    CHECK(login_failure(server, trusting) != "none");
    CHECK(times_logged(server, "did not return a certificate") == 1);
    CHECK(login_failure(server, trusting + other.showing("alice")) != "none");
    CHECK(login_failure(server, trusting + authority.showing("old")) != "none");
    CHECK(times_logged(server, "certificate has expired") == 1);
  }
}

TEST_CASE_METHOD(WithAuthority, "a certificate logs in only where the server says so", "[sqlite]") {
  authority.issue("alice");
  authority.issue("two", {"-subj", "/CN=alice/CN=hive"});
  const Strings alice = trusting + authority.showing("alice");
  const Strings settings = authority.asking_server_settings() + password_file(sandbox, {"bob"});
  const Server both(sandbox, settings);
  CHECK(login_failure(both, alice) != "none");
  CHECK(login_failure(both, alice + with_password("bob")) == "none");

  const Server either(
      sandbox, settings + Strings{"skep.tls.client.login=true", "skep.tls.client.required=false"});
  CHECK(login_failure(either, alice) == "none");
  CHECK(login_failure(either, alice + over_http()) == "none");
  CHECK_THAT(login_failure(either, alice + over_http() + Strings{"skep.client.proxy.user=bob"}),
             ContainsSubstring("User: alice is not allowed to impersonate bob"));
  CHECK(login_failure(either, trusting + with_password("bob")) == "none");
  CHECK(login_failure(either, alice + with_password("mallory")) != "none");
  CHECK(login_failure(either, trusting) != "none");
  CHECK(login_failure(either, trusting + authority.showing("two")) != "none");
}

TEST_CASE_METHOD(WithAuthority, "keystores are PKCS#12 or PEM, and faults in them stop the start",
                 "[sqlite]") {
  authority.openssl({"pkcs12", "-export", "-in", "server.crt", "-inkey", "server.key", "-certfile",
                     "ca.crt", "-out", "keys.jks", "-passout", "pass:hunter2"});
  authority.openssl({"pkcs12", "-export", "-in", "ca.crt", "-nokeys", "-out", "trust.p12",
                     "-passout", "pass:other"});
  authority.openssl({"pkcs12", "-in", "keys.jks", "-passin", "pass:hunter2", "-out", "both.pem",
                     "-passout", "pass:hunter2"});
  const auto keystore = [](const std::string& file, const std::string& password = "hunter2") {
    return Strings{"metastore.use.SSL=true", "metastore.keystore.path=" + file,
                   "metastore.keystore.password=" + password};
  };
  const Strings client = {"metastore.use.SSL=true", "metastore.truststore.password=other",
                          "metastore.truststore.path=" + authority.path("trust.p12")};
  for (const char* file : {"keys.jks", "both.pem"}) {
    CHECK(login_failure(Server(sandbox, keystore(authority.path(file))), client) == "none");
    CHECK_THAT(start_failure(sandbox, keystore(authority.path(file), "hunter3")),
               ContainsSubstring("password is wrong") && !ContainsSubstring("hunter"));
  }

  sandbox.write("java.jks", "\xFE\xED\xFE\xED and so on");
  sandbox.write("junk");
  CHECK_THAT(start_failure(sandbox, keystore("java.jks")),
             ContainsSubstring("keytool -importkeystore"));
  CHECK_THAT(start_failure(sandbox, keystore("junk")),
             ContainsSubstring("neither PEM nor PKCS#12"));
  CHECK_THAT(start_failure(sandbox, keystore("gone")), ContainsSubstring("gone: No such file"));
  CHECK_THAT(start_failure(sandbox, keystore(authority.path("server.crt"))),
             ContainsSubstring("holds no private key"));
  CHECK_THAT(start_failure(sandbox, keystore("")), ContainsSubstring("asks for TLS"));
  const auto changed = [&](const std::string& setting) {
    return start_failure(sandbox, authority.server_settings() + Strings{setting});
  };
  CHECK_THAT(changed("skep.tls.key=" + authority.path("ca.key")),
             ContainsSubstring("certificate of the private key"));
  CHECK_THAT(changed("metastore.use.SSL=false"), ContainsSubstring("need hive.metastore.use.SSL"));
  CHECK_THAT(changed("skep.tls.client.login=true"),
             ContainsSubstring("needs skep.tls.client.authorities"));
}

TEST_CASE("commands that open the store need no keytab or certificate", "[sqlite]") {
  const Sandbox sandbox;
  sandbox.write("conf/hive-site.xml", site_file({{"hive.metastore.use.SSL", "true"},
                                                 {"hive.metastore.keystore.path", "gone"},
                                                 {"hive.metastore.truststore.path", "gone"},
                                                 {"hive.metastore.sasl.enabled", "true"},
                                                 {"hive.metastore.kerberos.keytab.file", "gone"},
                                                 {"skep.password.file", "gone"}}));
  CHECK(run_skep(sandbox, {"schema", "init"}, {"HIVE_CONF_DIR=conf"}).status == 0);
  CHECK(run_skep(sandbox, {"ls"}, {"HIVE_CONF_DIR=conf"}).output == "default\n");
  CHECK_THAT(start_failure(sandbox, {}, {"HIVE_CONF_DIR=conf"}),
             ContainsSubstring("cannot read gone"));
}

}  // namespace skep::test
