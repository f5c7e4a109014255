#include <absl/strings/escaping.h>
#include <openssl/hmac.h>
#include <skep/wire/http.h>
#include <thrift/transport/TServerSocket.h>

#include <future>

#include "base/clock.h"
#include "security/fixtures/jwt_signer.h"
#include "security/raw_peer.h"

namespace skep::test {
namespace {

using nlohmann::json;

std::string unsigned_part(const std::string& token) { return token.substr(0, token.rfind('.')); }

std::string hmac(const std::string& key, const std::string& text) {
  std::string digest(32, '\0');
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
       reinterpret_cast<const unsigned char*>(text.data()), text.size(),
       reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return absl::WebSafeBase64Escape(digest);
}

}  // namespace

TEST_CASE("a JWT must be signed by a trusted key, current, and meant for this server", "[sqlite]") {
  for (const char* algorithm : {"RS256", "ES256"}) {
    const Sandbox sandbox;
    const JwtSigner signer("one", algorithm);
    const LocalLogins logins(sandbox, signer.server_settings(sandbox));
    const auto with = [&](const json& claims, const json& header = json::object()) {
      return logins.who("Bearer " + signer.sign("alice", claims, header));
    };
    CHECK(with({{"aud", {"other", "skep"}}}, {{"kid", nullptr}}) == "alice as alice");
    CHECK(with({{"exp", now_seconds() - 1}}) == "the JWT has expired");
    CHECK(with({{"exp", nullptr}}) == "the JWT has no expiry");
    CHECK(with({{"exp", "never"}}) == "the JWT is malformed");
    CHECK(with({{"nbf", now_seconds() + 600}}) == "the JWT is not yet valid");
    for (const json& value : {json("other"), json(nullptr)}) {
      CHECK(with({{"iss", value}}) == "the JWT is from another issuer");
      CHECK(with({{"aud", value}}) == "the JWT is for another audience");
    }
    CHECK(with({{"sub", nullptr}}) == "the JWT has no subject");
    for (const char* name : {"", "a\nb", "hive "})
      CHECK_THAT(with({{"sub", name}}), StartsWith("a user's name is"));
    CHECK_THAT(with(json::object(), {{"crit", {"x"}}}), ContainsSubstring("extension"));

    const std::string good = signer.sign("alice");
    const std::string confused =
        unsigned_part(signer.sign("alice", json::object(), {{"alg", "HS256"}}));
    for (const std::string& forged :
         {JwtSigner("one", algorithm).sign("alice"),
          signer.sign("alice", json::object(), {{"kid", "two"}}),
          unsigned_part(signer.sign("hive")) + good.substr(good.rfind('.')),
          unsigned_part(good) + ".",
          unsigned_part(signer.sign("alice", json::object(), {{"alg", "none"}})) + ".",
          confused + "." + hmac(signer.key_set(), confused)})
      CHECK(logins.who("Bearer " + forged) == "the JWT is not signed by a trusted key");
    const std::string deep = absl::WebSafeBase64Escape("{\"a\":" + std::string(9000, '[') +
                                                       std::string(9000, ']') + "}");
    for (const std::string& junk : {std::string(), std::string("a.b.c"), deep + ".e30."})
      CHECK_THAT(logins.who("Bearer " + junk), StartsWith("the JWT "));
  }
}

TEST_CASE("keys and tokens can be replaced under a running server and client", "[sqlite]") {
  const Sandbox sandbox;
  const JwtSigner old_key;
  const JwtSigner new_key("two");
  const Server server(sandbox, old_key.server_settings(sandbox));
  Client client(options_for(server, with_jwt(sandbox, old_key.sign("alice"))));
  const std::string expired = old_key.sign("alice", {{"exp", 1}});
  with_jwt(sandbox, expired);
  CHECK(FAILURE(client.database_names()) == "the metastore refused the login: the JWT has expired");
  CHECK(times_logged(server, "refused a login") == 1);
  CHECK_THAT(server.errors(), !ContainsSubstring(expired));

  with_jwt(sandbox, old_key.sign("alice"));
  sandbox.write("jwks.json", "{");
  CHECK(FAILURE(client.database_names()) == "none");
  sandbox.write("jwks.json", new_key.key_set());
  CHECK_THAT(FAILURE(client.database_names()), EndsWith("not signed by a trusted key"));
  CHECK(run_with(sandbox, {"ls", "--uri", server.uri()},
                 over_http() + Strings{"metastore.client.auth.mode=jwt"},
                 {"HMS_JWT=" + new_key.sign("alice")})
            .output == "default\n");
}

TEST_CASE("keys come from a URL, which is asked again for an unknown key", "[sqlite]") {
  const Sandbox sandbox;
  const JwtSigner first;
  const JwtSigner second("two");
  apache::thrift::transport::TServerSocket provider("127.0.0.1", 0);
  provider.setAcceptTimeout(60'000);
  provider.listen();
  auto serving = std::async([&] {
    for (const JwtSigner* signer : {&first, &second}) {
      const auto peer = provider.accept();
      wire::HttpReader(peer, wire::HttpReader::Kind::kRequests, 4096, 0).next();
      wire::send(*peer, absl::StrCat("HTTP/1.1 200 OK\r\nContent-Length: ",
                                     signer->key_set().size(), "\r\n\r\n", signer->key_set()));
    }
  });
  const Strings settings = {absl::StrCat(
      "metastore.authentication.jwt.jwks.url=http://me:hunter2@127.0.0.1:", provider.getPort(),
      "/keys?key=hunter2")};
  const Server server(sandbox, settings);
  CHECK(login_failure(server, with_jwt(sandbox, first.sign("alice"))) == "none");
  CHECK(login_failure(server, with_jwt(sandbox, second.sign("alice"))) == "none");
  serving.get();
  provider.close();
  CHECK(login_failure(server, with_jwt(sandbox, first.sign("alice"))) != "none");
  CHECK_THAT(server.errors() + start_failure(sandbox, settings),
             ContainsSubstring("cannot fetch") && !ContainsSubstring("hunter2"));
}

TEST_CASE("settings for JWTs that cannot work stop the start", "[sqlite]") {
  const Sandbox sandbox;
  const Strings settings = {"metastore.authentication.jwt.jwks.url=keys"};
  CHECK_THAT(start_failure(sandbox, {"metastore.authentication=JWT"}),
             ContainsSubstring("jwks.url"));
  CHECK_THAT(start_failure(sandbox, settings), ContainsSubstring("keys: No such file"));
  sandbox.write("keys", "[]");
  CHECK_THAT(start_failure(sandbox, settings), ContainsSubstring("not a well-formed"));
  sandbox.write(
      "keys",
      R"({"keys": [{"kty": "oct", "k": "c2VjcmV0"}, {"kty": "RSA", "n": "AQAB", "e": "AQAB"}]})");
  CHECK_THAT(start_failure(sandbox, settings), ContainsSubstring("has no signing key"));
}

TEST_CASE("each HTTP request logs in for itself", "[sqlite]") {
  const Sandbox sandbox;
  const Server server(
      sandbox, password_file(sandbox, {"alice", "bob"}) + JwtSigner().server_settings(sandbox));
  const auto as = [](const std::string& user, const std::string& call) {
    return post(call, {"Authorization: " + basic(user)});
  };
  const std::string key = "hive.metastore.try.direct.sql.ddl";
  const std::string read = request(&Api::send_getMetaConf, key);
  const std::string replies =
      RawPeer(server).exchange(as("alice", request(&Api::send_setMetaConf, key, "false")) +
                               as("alice", read) + as("bob", read) + post(list_databases()));
  CHECK(replies.find("false") < replies.find("true"));
  CHECK(replies.find("true") < replies.find("401 Unauthorized"));
  CHECK_THAT(replies, ContainsSubstring("WWW-Authenticate: Basic realm") &&
                          ContainsSubstring("WWW-Authenticate: Bearer") &&
                          !ContainsSubstring("default"));
}

TEST_CASE_METHOD(Fixture, "HTTP takes one call in each POST, however it is cut up", "[sqlite]") {
  const std::string call = list_databases();
  const auto reply = [&](const std::string& bytes) { return RawPeer(server).exchange(bytes); };
  std::string chunked = post_head({"Transfer-Encoding: chunked", "Expect: 100-continue"});
  for (const char byte : call) chunked += std::string("1\r\n") + byte + "\r\n";
  CHECK_THAT(
      reply(chunked + "0\r\n\r\n"),
      StartsWith("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200") && ContainsSubstring("default"));
  RawPeer closing(server);
  closing.send(post(call, {"Connection: close"}));
  CHECK_THAT(closing.drain(), ContainsSubstring("default"));

  std::string from_a_page = post(call);
  from_a_page.replace(from_a_page.find("application/x-thrift"), 20, "text/plain");
  for (const std::string& bytes :
       {post(""), post(call + call), post(call.substr(0, 9)), post(framed(call + call)),
        post("junk!"), post(call, {"Content-Length: 1"}),
        post(call, {"Transfer-Encoding: chunked"}), post(call, {"no colon"}), from_a_page})
    CHECK_THAT(reply(bytes), StartsWith("HTTP/1.1 400") && !ContainsSubstring("default"));
}

}  // namespace skep::test
