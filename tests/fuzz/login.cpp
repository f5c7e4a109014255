// An input is all that a client sends to a server that takes every kind of login but TLS's. No
// input has valid credentials, so none may get an answer from the catalog.

#include <absl/strings/match.h>
#include <crypt.h>
#include <krb5.h>
#include <skep/wire/token.h>

#include <fstream>

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include "conversation.h"
#include "support/wire.h"

namespace skep::test {
namespace {

constexpr const char* kPrincipal = "hive/localhost@SKEP.TEST";

void write_keytab(const std::string& file) {
  krb5_context context = nullptr;
  krb5_keytab keytab = nullptr;
  krb5_keytab_entry entry{.vno = 1};
  ensure(krb5_init_context(&context) == 0 && krb5_kt_resolve(context, file.c_str(), &keytab) == 0 &&
             krb5_parse_name(context, kPrincipal, &entry.principal) == 0 &&
             krb5_c_make_random_key(context, ENCTYPE_AES256_CTS_HMAC_SHA1_96, &entry.key) == 0 &&
             krb5_kt_add_entry(context, keytab, &entry) == 0,
         "a keytab can be made");
  krb5_free_keytab_entry_contents(context, &entry);
  krb5_kt_close(context, keytab);
  krb5_free_context(context);
}

Settings with_logins(const Scratch& scratch) {
  write_keytab(scratch.file("keytab"));
  std::ofstream(scratch.file("passwords"))
      << "etl:" << crypt(scratch.file("unguessed").c_str(), "$6$rounds=1000$salt");
  std::ofstream(scratch.file("jwks")) << R"({"keys":[{"kty":"RSA","kid":"k","e":"AQAB","n":")"
                                      << std::string(344, 'v') << R"("}]})";
  return scratch.settings({{"skep.password.file", scratch.file("passwords")},
                           {"metastore.sasl.enabled", "true"},
                           {"metastore.kerberos.principal", kPrincipal},
                           {"metastore.kerberos.keytab.file", scratch.file("keytab")},
                           {"metastore.authentication.jwt.jwks.url", scratch.file("jwks")},
                           {"skep.jwt.audience", "skep"},
                           {"hadoop.rpc.protection", "authentication,integrity"}});
}

std::string sasl(const std::string& mechanism, const Strings& responses) {
  std::string bytes = wire::encode_sasl_message(wire::SaslStatus::kStart, mechanism);
  for (const std::string& response : responses)
    bytes += wire::encode_sasl_message(wire::SaslStatus::kOk, response);
  return bytes;
}

}  // namespace

void fuzz(std::string_view input) {
  static const Scratch kScratch;
  static server::Metastore metastore(with_logins(kScratch), sql::IfMissing::kCreate);
  static const server::Gate kGate(metastore);
  // A first letter of T or J stands for a token or a JWT, before it is put in base64.
  if (input.starts_with('T')) {
    const auto token = wire::Token::find_in(
        input.starts_with("TH") ? std::string(input.substr(1)) : wire::to_base64(input.substr(1)));
    std::ignore = wire::TokenIdentifier::decode(token.identifier);
    return;
  }
  std::string bytes(input);
  if (input.starts_with('J')) {
    std::string jwt;
    for (const std::string_view part : absl::StrSplit(input.substr(1), '|'))
      jwt += absl::WebSafeBase64Escape(part) + ".";
    bytes = posted(request(&hms::MetastoreClient::send_get_all_databases),
                   "Authorization: Bearer " + jwt + "AAAA");
  }
  ensure(!absl::StrContains(answer_to(kGate, bytes), std::string("\x80\x01\x00\x02", 4)),
         "nobody is answered without a login");
}

Strings seeds() {
  using namespace std::string_literals;
  const std::string call = request(&hms::MetastoreClient::send_get_all_databases);
  const std::string identifier =
      wire::TokenIdentifier{"etl", "yarn", "trino", 1, 1LL << 50, 7, 1}.encode();
  const std::string digest =
      R"(charset=utf-8,username=")" + wire::to_base64(identifier) +
      R"(",realm="default",nonce="a",nc=00000001,cnonce="b",digest-uri="null/default",maxbuf=65536,response=00,qop=auth)";
  std::string token;
  absl::WebSafeBase64Unescape(wire::Token{identifier, "password"}.encode(), &token);
  return {sasl("PLAIN", {"alice\0etl\0wrong"s}) + framed(call),
          sasl("DIGEST-MD5", {"", digest}) + framed(call),
          sasl("GSSAPI", {"\x60\x0f\x06\x09\x2a\x86\x48\x86\xf7\x12\x01\x02\x02\x01\x00\x6e\x00"s}),
          sasl("ANONYMOUS", {""}),
          posted(call, "Authorization: Basic " + wire::to_base64("etl:wrong")),
          posted(call, "Authorization: Negotiate YAgGBisGAQUFAg=="),
          posted(call, "Expect: 100-continue"),
          R"(J{"alg":"RS256","kid":"k"}|{"sub":"etl","exp":9999999999,"aud":["skep"]})",
          "T" + token,
          "THDTS\0\1\1a"s + token + '\0',
          call};
}

}  // namespace skep::test
