#include <skep/wire/token.h>

#include "base/clock.h"
#include "security/fixtures/kdc.h"
#include "security/raw_peer.h"
#include "support/rows.h"

namespace skep::test {
namespace {

struct WithTokens {
  [[nodiscard]] Server serve(const Strings& settings = {}) const {
    return Server(sandbox, kdc.settings() + settings, kdc.environment());
  }

  [[nodiscard]] SecureApi as(const Server& server, const std::string& principal) const {
    kdc.log_in(principal);
    return {server, kdc.settings()};
  }

  [[nodiscard]] Strings holding(const std::string& token) const {
    sandbox.write("token", token + "\n");
    return {"metastore.sasl.enabled=true",
            "skep.client.token.file=" + sandbox.path("token").string()};
  }

  Sandbox sandbox;
  Kdc kdc;
};

auto is_dead() {
  return ContainsSubstring("has expired, was cancelled, or is not from this metastore");
}
auto needs_kerberos() { return ContainsSubstring("only after a login with Kerberos"); }

}  // namespace

TEST_CASE_METHOD(WithTokens,
                 "a token works on every replica and after a restore, until it is cancelled") {
  const std::string token =
      as(serve(), "alice").get(&Api::get_delegation_token, "alice@SKEP.TEST", "");
  const Server one = serve();
  const Server two = serve();
  CHECK(login_failure(one, holding(token)) == "none");
  CHECK(login_failure(two, holding(token)) == "none");

  const Sandbox elsewhere;
  REQUIRE(run_skep(sandbox, {"backup", elsewhere.path("backup"), "--store=" + sandbox.store()})
              .status == 0);
  REQUIRE(run_skep(elsewhere, {"restore", "backup", "--store=" + elsewhere.store()}).status == 0);
  CHECK(login_failure(Server(elsewhere, kdc.settings(), kdc.environment()), holding(token)) ==
        "none");
  Prompt(elsewhere).run("DROP TABLE skep_delegation_tokens");
  const Outcome validation =
      run_skep(elsewhere, {"schema", "validate", "--store=" + elsewhere.store()});
  CHECK_THAT(validation.output + validation.errors,
             ContainsSubstring("skep_delegation_tokens is missing"));

  CHECK(login_failure(serve({"skep.delegation.tokens=false"}), holding(token)) != "none");
  as(one, "alice").cancel_delegation_token(token);
  CHECK_THAT(login_failure(two, holding(token)), is_dead());
  CHECK_THAT(two.errors(), !ContainsSubstring(token));
}

TEST_CASE_METHOD(WithTokens, "only the renewer renews a token, and only it or the owner cancels") {
  const Server server = serve(password_file(sandbox, {"alice"}));
  SecureApi alice = as(server, "alice");
  SecureApi yarn = as(server, "yarn/master");
  SecureApi bob = as(server, "bob");
  const std::string token = alice.get(&Api::get_delegation_token, "alice", "yarn/master@SKEP.TEST");
  const std::int64_t before = now_millis();
  const std::int64_t day = std::chrono::milliseconds(std::chrono::days(1)).count();
  const std::int64_t expiry = yarn.renew_delegation_token(token);
  CHECK((expiry >= before + day && expiry <= now_millis() + day));
  CHECK_THAT(FAILURE(alice.renew_delegation_token(token)),
             EndsWith("alice is not the renewer of this token"));
  CHECK_THAT(FAILURE(bob.cancel_delegation_token(token)),
             ContainsSubstring("neither the owner nor the renewer"));

  for (const Strings& login : {holding(token), with_password("alice")}) {
    SecureApi api(server, login);
    CHECK_THAT(FAILURE(api.get(&Api::get_delegation_token, "alice", "alice")), needs_kerberos());
    CHECK_THAT(FAILURE(api.renew_delegation_token(token)), needs_kerberos());
    CHECK_THAT(FAILURE(api.cancel_delegation_token(token)), needs_kerberos());
  }
  yarn.cancel_delegation_token(token);
  CHECK_THAT(FAILURE(yarn.renew_delegation_token(token)), is_dead());
}

TEST_CASE_METHOD(WithTokens, "a token's privacy is never a weak cipher", "[sqlite]") {
  const Strings any = {"hadoop.rpc.protection=authentication,privacy"};
  const Server server = serve(any);
  const Strings token = holding(as(server, "alice").get(&Api::get_delegation_token, "", ""));
  CHECK(login_failure(server, token) == "none");
  CHECK(login_failure(serve(), token + any) == "none");
  CHECK_THAT(SecureApi(server, token + any).tap().traffic, ContainsSubstring("cipher=rc4,"));
  for (const auto& [choice, refusal] : {std::pair("cipher=3des", "was not offered"),
                                        {R"(CIPHER = "d\es")", "is malformed"},
                                        {"cipher=rc4,cipher=rc4-40", "repeats a directive"}}) {
    CHECK_THAT(RawPeer(server).exchange(sasl_start("DIGEST-MD5", "") +
                                        wire::encode_sasl_message(wire::SaslStatus::kOk, choice)),
               ContainsSubstring("cipher=\"rc4\"") && ContainsSubstring(refusal));
  }
}

TEST_CASE_METHOD(WithTokens, "an altered token is refused", "[sqlite]") {
  const Server server = serve();
  SecureApi alice = as(server, "alice");
  const auto token = wire::Token::decode(alice.get(&Api::get_delegation_token, "alice", "alice"));
  wire::Token guessed = token;
  guessed.password.back() = static_cast<char>(guessed.password.back() + 1);
  CHECK_THAT(login_failure(server, holding(guessed.encode())),
             StartsWith("the metastore refused the login"));
  CHECK_THAT(FAILURE(alice.renew_delegation_token(guessed.encode())), EndsWith("wrong password"));

  auto about = wire::TokenIdentifier::decode(token.identifier);
  about.owner = "hive";
  CHECK_THAT(login_failure(server, holding(wire::Token{about.encode(), token.password}.encode())),
             is_dead());
  CHECK(FAILURE(alice.cancel_delegation_token("no token")) ==
        "Meta: the delegation token is malformed");
}

TEST_CASE_METHOD(WithTokens, "a token expires, and no renewal takes it past its lifetime") {
  const Server brief = serve({"hive.cluster.delegation.token.renew-interval=1ms"});
  const std::string expired = as(brief, "alice").get(&Api::get_delegation_token, "alice", "alice");
  CHECK(eventually([&] { return is_dead().match(login_failure(brief, holding(expired))); }));

  const Server server = serve({"metastore.cluster.delegation.token.max-lifetime=1h"});
  SecureApi alice = as(server, "alice");
  CHECK_THAT(FAILURE(alice.renew_delegation_token(expired)), is_dead());
  const std::string token = alice.get(&Api::get_delegation_token, "alice", "alice");
  const auto about = wire::TokenIdentifier::decode(wire::Token::decode(token).identifier);
  CHECK(alice.renew_delegation_token(token) == about.issued_at + 3'600'000);
  CHECK(rows_in<"skep_delegation_tokens">(sandbox) == 1);
}

TEST_CASE_METHOD(WithTokens, "an engine gets tokens for the users that it may act for",
                 "[sqlite]") {
  const Strings settings = {"hadoop.proxyuser.hive.groups=staff",
                            "hadoop.proxyuser.hive.hosts=127.0.0.0/8",
                            "hadoop.user.group.static.mapping.overrides=alice=staff,etl"};
  const Server server = serve(settings);
  SecureApi engine = as(server, "hive/engine");
  const std::string token = engine.get(&Api::get_delegation_token, "alice", "hive");
  CHECK(login_failure(server, holding(token)) == "none");
  const LocalLogins logins(sandbox, kdc.settings() + settings);
  CHECK(logins.authenticator.tokens()->holder_of(wire::Token::decode(token).identifier) ==
        security::Identity{"alice", {"staff", "etl"}, "hive", security::Proof::kToken});
  CHECK_THAT(FAILURE(engine.get(&Api::get_delegation_token, "bob", "hive")),
             ContainsSubstring("hive is not allowed to impersonate bob"));
  CHECK_THAT(FAILURE(engine.get(&Api::get_delegation_token, "alice@OTHER.TEST", "")),
             ContainsSubstring("no rule"));
  CHECK_THAT(FAILURE(as(server, "bob").get(&Api::get_delegation_token, "alice", "")),
             ContainsSubstring("bob is not allowed"));
}

TEST_CASE_METHOD(Fixture,
                 "HiveServer2 can keep its tokens and master keys, and gets none of Skep's") {
  CHECK_THAT(FAILURE(api.get(&Api::get_delegation_token, "alice", "")), needs_kerberos());
  const std::string identifier(3000, 'i');
  CHECK(api.add_token(identifier, "first"));
  CHECK_FALSE(api.add_token(identifier, "second"));
  CHECK(api.get(&Api::get_token, identifier) == "first");
  CHECK(api.get(&Api::get_all_token_identifiers) == Strings{identifier});
  CHECK_THAT(FAILURE(api.add_token("a", "\xFF")), ContainsSubstring("not UTF-8"));
  CHECK(api.remove_token(identifier));
  CHECK_FALSE(api.remove_token(identifier));
  CHECK(api.get(&Api::get_token, identifier).empty());

  const int first = api.add_master_key("a");
  const int second = api.add_master_key("b");
  api.update_master_key(first, "c");
  CHECK(api.get(&Api::get_master_keys) == Strings{"c", "b"});
  CHECK(api.remove_master_key(second));
  CHECK_FALSE(api.remove_master_key(second));
  CHECK_THAT(FAILURE(api.update_master_key(second, "d")), StartsWith("NoSuchObject"));
  CHECK(api.add_master_key("e") > second);
}

}  // namespace skep::test
