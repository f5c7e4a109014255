// Hadoop's rules and formats.

#include <absl/strings/escaping.h>
#include <skep/wire/token.h>

#include "security/fixtures/logins.h"
#include "security/hosts.h"

namespace skep::test {

using namespace std::string_literals;

TEST_CASE("auth_to_local rules are applied as Hadoop applies them", "[sqlite]") {
  const security::PrincipalRules rules(R"(
      RULE:[2:$1@$0](nn@HOME)s/.*/hdfs/
      RULE:[2:$1;$2](^.*;admin$)s/;admin$//
      RULE:[1:$1@$0](.*@CORP)s/@.*///L
      RULE:[1:$1@$0](.*@DOTS)s/[.@]/_/g
      RULE:[1:$1@$0](.*@SWAP)s/(.)(.*)@.*/$2$1/
      RULE:[1:$1@$0](.*@WHOLE)
      DEFAULT)",
                                       "HOME");
  for (const auto& [principal, user] : Parameters{{"alice", "alice"},
                                                  {"alice@HOME", "alice"},
                                                  {"hive/host@HOME", "hive"},
                                                  {"nn/host@HOME", "hdfs"},
                                                  {"joe/admin@ANY", "joe"},
                                                  {"ALICE@CORP", "alice"},
                                                  {"a.b@DOTS", "a_b_DOTS"},
                                                  {"abc@SWAP", "bca"}})
    CHECK(rules.user_of(principal) == user);
  for (const char* principal :
       {"alice@AWAY", "alice@home", "alice@CORP.EVIL", "hive/host@CORP", "a@WHOLE", "a@b@HOME",
        "a\\@b@HOME", "@HOME", "WELLKNOWN/ANONYMOUS@HOME"})
    CHECK(FAILURE(std::ignore = rules.user_of(principal)) != "none");
  for (const char* text : {"RULE:[1:$2]", "RULE:[1:$1](*)", "RULE:[1:$1]s/a/$1/", "DEFAULT RULES"})
    CHECK_THAT(FAILURE(security::PrincipalRules(text, "HOME")),
               ContainsSubstring("malformed rule"));
}

TEST_CASE("a proxy needs both its hosts and its users or groups", "[sqlite]") {
  const Sandbox sandbox;
  const LocalLogins logins(
      sandbox,
      password_file(sandbox, {"trino", "anywhere", "nowhere", "root"}) +
          Strings{"hadoop.proxyuser.trino.hosts=10.1.0.0/16, ::1",
                  "hadoop.proxyuser.trino.users=carol,dave", "hadoop.proxyuser.trino.groups=staff",
                  "hadoop.proxyuser.anywhere.hosts=*", "hadoop.proxyuser.nowhere.users=*",
                  "hadoop.user.group.static.mapping.overrides=alice=etl, staff; dr.who=;"});
  CHECK(logins.who(basic("trino"), "trino") == "trino as trino");
  CHECK(logins.who(basic("trino"), "alice", "10.1.2.3") == "trino as alice in etl,staff");
  CHECK(logins.who(basic("trino"), "dave", "::1") == "trino as dave");
  CHECK_THAT(logins.who(basic("trino"), "bob", "::1"), StartsWith("User: trino is not allowed"));
  CHECK_THAT(logins.who(basic("trino"), "alice", "10.2.0.1"),
             StartsWith("Unauthorized connection"));
  CHECK_THAT(logins.who(basic("anywhere"), "alice"), StartsWith("User: anywhere is not allowed"));
  CHECK_THAT(logins.who(basic("nowhere"), "alice"), StartsWith("Unauthorized connection"));
  CHECK_THAT(logins.who(basic("root")), StartsWith("root as root in root"));
  CHECK(logins.who("", "alice") == "no credentials were given");
  CHECK(LocalLogins(sandbox, {}).who("", "alice") == " as alice");
}

TEST_CASE("an address is among hosts by number, range or name", "[sqlite]") {
  using security::is_among;
  CHECK(is_among("::ffff:10.0.0.1", "10.0.0.1"));
  CHECK(is_among("10.0.0.129", "10.0.0.128/25"));
  CHECK(is_among("fd00::5", "fd00::/8"));
  CHECK(is_among("127.0.0.1", "localhost"));
  for (const char* hosts :
       {"10.0.0.128/25", "10.0.0.0/33", "10.0.0.0/-1", "10.0.0.0/", "fd00::/8", "localhost"})
    CHECK_FALSE(is_among("10.0.0.1", hosts));
}

TEST_CASE("tokens are read and written in Hadoop's formats", "[sqlite]") {
  const wire::TokenIdentifier about{"al", "", "hive", 0x010000000000, -113, 128, 127};
  const std::string bytes =
      "\0\x02"
      "al\0\x04hive\x8a\x01\0\0\0\0\0\x87\x70\x8f\x80\x7f"s;
  CHECK(about.encode() == bytes);
  CHECK(wire::TokenIdentifier::decode(bytes).encode() == bytes);

  const wire::Token token{bytes, "\xff\xfe\xfd"};
  std::string written;
  REQUIRE(absl::WebSafeBase64Unescape(token.encode(), &written));
  CHECK(wire::Token::decode(token.encode()).password == token.password);
  const std::string other =
      "\x01"
      "a\0\0\x04HDFS\0"s;
  CHECK(wire::Token::find_in("HDTS\0\x02"s + other +
                             "\x01"
                             "b" +
                             written + '\0')
            .identifier == bytes);
  CHECK_THAT(FAILURE(wire::Token::find_in("HDTS\0\x01"s + other + '\0')),
             EndsWith("no HIVE_DELEGATION_TOKEN"));

  for (size_t size = 0; size < written.size(); ++size)
    CHECK(FAILURE(wire::Token::decode(wire::to_base64(written.substr(0, size)))) ==
          "the delegation token is malformed");
  for (const std::string& length : {"\xff"s, "\x8c\x7f\xff\xff\xff"s})
    CHECK(FAILURE(wire::Token::decode(wire::to_base64(length))) ==
          "the delegation token is malformed");
}

}  // namespace skep::test
