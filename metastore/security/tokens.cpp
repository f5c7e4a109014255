#include "security/tokens.h"

#include <absl/strings/ascii.h>
#include <openssl/rand.h>
#include <skep/wire/bytes.h>
#include <skep/wire/token.h>

#include <algorithm>
#include <limits>

#include "base/clock.h"
#include "security/kerberos.h"
#include "security/secrets.h"
#include "store/tokens.h"

namespace skep::security {
namespace {

using wire::Token;
using wire::TokenIdentifier;

constexpr int kPasswordBytes = 20;
// In base64 it is the user name of a login, which Cyrus SASL cuts at 1,024 bytes.
constexpr size_t kMostIdentifierBytes = 750;

std::chrono::milliseconds period(std::string_view name, const std::string& text) {
  const auto time = parse_duration(text);
  if (!time || time->count() == 0 || absl::ascii_isdigit(static_cast<unsigned char>(text.back()))) {
    fail(ErrorKind::kInvalidInput, "hive.cluster.delegation.token.", name, " is '", text,
         "', expected a time with its unit, such as 86400000ms or 7d");
  }
  return *time;
}

std::string new_password() {
  std::string password(kPasswordBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(password.data()), kPasswordBytes) != 1)
    fail(ErrorKind::kFailed, "OpenSSL has no random bytes");
  return password;
}

store::IssuedToken live_token(const store::Snapshot& snapshot, std::string_view identifier) {
  const auto found = store::find_issued_token(snapshot, identifier);
  if (!found || found->expires_at <= now_millis())
    refuse("the delegation token has expired, was cancelled, or is not from this metastore");
  return *found;
}

store::IssuedToken genuine_token(const store::Snapshot& snapshot, const Token& token) {
  store::IssuedToken found = live_token(snapshot, token.identifier);
  if (!is_same_secret(found.secret, wire::to_base64(token.password)))
    refuse("the delegation token has the wrong password");
  return found;
}

}  // namespace

Tokens::Tokens(const Settings& settings, store::Store& store)
    : store_(store),
      users_(settings),
      rules_(settings.principal_rules, default_realm(settings)),
      renew_interval_(period("renew-interval", settings.token_renew_interval)),
      lifetime_(period("max-lifetime", settings.token_lifetime)) {}

std::string Tokens::issue(const Identity& caller, const std::string& address,
                          const std::string& owner, const std::string& renewer) const {
  const std::int64_t now = now_millis();
  TokenIdentifier about{.owner = owner.empty() ? caller.user : rules_.user_of(owner),
                        .renewer = rules_.user_of(renewer),
                        .real_user = caller.login,
                        .issued_at = now,
                        .ends_at = now + lifetime_.count()};
  if (about.owner != caller.login) users_.check_proxy(caller.login, about.owner, address);
  Token token{.password = new_password()};
  store_.write([&](store::Transaction& transaction) {
    about.sequence_number = transaction.next_id() % std::numeric_limits<std::int32_t>::max();
    token.identifier = about.encode();
    if (token.identifier.size() > kMostIdentifierBytes)
      fail(ErrorKind::kInvalidInput, "the names are too long for a delegation token");
    store::delete_expired_tokens(transaction, now);
    store::put_issued_token(
        transaction, token.identifier,
        {wire::to_base64(token.password), std::min(now + renew_interval_.count(), about.ends_at)});
  });
  return token.encode();
}

std::int64_t Tokens::renew(const Identity& caller, std::string_view token) const {
  const Token decoded = Token::decode(token);
  const auto about = TokenIdentifier::decode(decoded.identifier);
  if (about.renewer != caller.user) refuse(caller.user, " is not the renewer of this token");
  return store_.write([&](store::Transaction& transaction) {
    store::IssuedToken stored = genuine_token(transaction, decoded);
    stored.expires_at = std::min(now_millis() + renew_interval_.count(), about.ends_at);
    store::put_issued_token(transaction, decoded.identifier, stored);
    return stored.expires_at;
  });
}

void Tokens::cancel(const Identity& caller, std::string_view token) const {
  const Token decoded = Token::decode(token);
  const auto about = TokenIdentifier::decode(decoded.identifier);
  if (about.owner != caller.user && about.renewer != caller.user)
    refuse(caller.user, " is neither the owner nor the renewer of this token");
  store_.write([&](store::Transaction& transaction) {
    genuine_token(transaction, decoded);
    store::delete_issued_token(transaction, decoded.identifier);
  });
}

std::string Tokens::password_of(std::string_view identifier) const {
  return store_.read(
      [&](const store::Snapshot& snapshot) { return live_token(snapshot, identifier).secret; });
}

Identity Tokens::holder_of(std::string_view identifier) const {
  const auto about = TokenIdentifier::decode(identifier);
  return {about.owner, users_.groups_of(about.owner), about.real_user, Proof::kToken};
}

}  // namespace skep::security
