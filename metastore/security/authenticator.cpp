#include "security/authenticator.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/log.h"
#include "security/cyrus_server.h"
#include "security/tls.h"

namespace skep::security {
namespace {

bool asks_for(const Settings& settings, std::string_view method) {
  return std::ranges::any_of(settings.authentication, [&](const std::string& asked) {
    return absl::EqualsIgnoreCase(asked, method);
  });
}

std::string decoded(const std::string& base64) {
  auto bytes = wire::from_base64(base64);
  if (!bytes) refuse("the Authorization header is malformed");
  return std::move(*bytes);
}

bool asks_for_kerberos(const Settings& settings) {
  return settings.uses_sasl || asks_for(settings, "KERBEROS");
}

/// Of one who did not have to log in. `actor` wins.
Identity claim(const std::string& user, const std::string& actor) {
  const std::string& name = actor.empty() ? user : actor;
  if (!name.empty() && !is_user_name(name)) refuse("the user's name is not plain text");
  return {.user = name};
}

}  // namespace

bool asks_for_login(const Settings& settings) {
  return !settings.password_file.path.empty() || asks_for_kerberos(settings) ||
         asks_for(settings, "JWT") || !settings.jwks_urls.empty() || settings.certificates_log_in;
}

Authenticator::Authenticator(const Settings& settings, const LoginRules& rules, store::Store* store)
    : rules_(rules),
      is_on_(asks_for_login(settings)),
      users_(settings),
      certificates_log_in_(settings.certificates_log_in),
      expected_claims_{settings.jwt_issuer, settings.jwt_audiences} {
  check_tls_settings(settings, rules);
  if (!settings.password_file.path.empty())
    passwords_ = std::make_unique<PasswordFile>(settings.password_file.path);

  if (asks_for_kerberos(settings)) {
    kerberos_ = std::make_unique<const Kerberos>(settings, rules);
    require_mechanism("GSSAPI");
    protection_ = wire::Protection::of(settings.rpc_protection);
    // As in Hive, whose metastore client then takes nothing more.
    if (settings.uses_tls)
      protection_ = {0, rules.offers_protection_under_tls ? protection_.most : 0};
    if (settings.issues_tokens && store != nullptr) {
      tokens_ = std::make_unique<const Tokens>(settings, *store);
      require_mechanism("DIGEST-MD5");
      wire::prepare_digest(protection_);
    }
  }

  // The claims may be there for HiveServer2's sake.
  const bool names_claims = settings.hs2_jwks_urls.empty() &&
                            (!settings.jwt_issuer.empty() || !settings.jwt_audiences.empty());
  if (settings.jwks_urls.empty() && (asks_for(settings, "JWT") || names_claims))
    fail(ErrorKind::kInvalidInput, "JWTs need ", rules.jwks_key);
  for (const std::string& place : settings.jwks_urls)
    key_sources_.push_back(std::make_unique<KeySource>(place, settings.jwks_authorities.path));
  check_combination(settings);
}

void Authenticator::check_combination(const Settings& settings) const {
  if (!key_sources_.empty() && settings.jwt_audiences.empty())
    log::warning("skep.jwt.audience is not set, so JWTs made for other services are accepted");

  // Hive's site files often keep these keys with the switch off, and HDFS may need the keytab.
  if (!settings.uses_tls && !(settings.keystore.path + settings.tls_certificate.path).empty())
    log::warning(
        absl::StrCat("there is a keystore but no TLS, because ", rules_.tls_key, " is off"));
  if (!is_on() && !settings.keytab.path.empty()) {
    log::warning(absl::StrCat("there is a keytab but nobody has to log in, because ",
                              rules_.kerberos_key, " is off"));
  }

  if (settings.uses_tls || (!passwords_ && key_sources_.empty())) return;
  if (protection_.least > 0) {
    fail(ErrorKind::kInvalidInput, rules_.protection_key,
         " asks for more than passwords and JWTs can give without ", rules_.tls_key, "=true");
  }
  log::warning(
      absl::StrCat("passwords and JWTs travel in the clear, because ", rules_.tls_key, " is off"));
}

HttpLogin Authenticator::log_in_by_http(std::string_view authorization, const Peer& peer,
                                        const std::string& actor) const {
  HttpLogin login;
  try {
    login.identity = identify_request(authorization, peer, actor, login);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kForbidden) throw;
    login.refusal = error.what();
    if (kerberos_) login.challenges.emplace_back("Negotiate");
    if (passwords_) login.challenges.emplace_back(R"(Basic realm="Skep", charset="UTF-8")");
    if (!key_sources_.empty()) login.challenges.emplace_back(R"(Bearer realm="Skep")");
  }
  return login;
}

Identity Authenticator::identify_request(std::string_view authorization, const Peer& peer,
                                         const std::string& actor, HttpLogin& login) const {
  std::pair<std::string, std::string> words =
      absl::StrSplit(authorization, absl::MaxSplits(' ', 1));
  auto& [scheme, credentials] = words;
  absl::AsciiStrToLower(&scheme);
  absl::StripAsciiWhitespace(&credentials);
  if (scheme == "basic" && takes_password_of(peer)) {
    const std::string both = decoded(credentials);
    const std::pair<std::string, std::string> parts = absl::StrSplit(both, absl::MaxSplits(':', 1));
    return log_in_by_password(parts.first, parts.second, peer, actor);
  }
  if (!is_on()) return claim("", actor);
  if (authorization.empty()) return log_in_by_certificate(peer, actor);
  if (scheme == "bearer" && !key_sources_.empty())
    return users_.identify(subject_of(credentials), Proof::kJwt, actor, peer.address);
  if (scheme == "negotiate" && kerberos_) {
    // Hive's JDBC driver takes `Authorization: Negotiate ` for the name of the header.
    if (credentials.starts_with(": ")) credentials.erase(0, 2);
    const auto [principal, reply] = kerberos_->negotiate(decoded(credentials));
    Identity identity = log_in_as(principal, peer, actor);
    if (!reply.empty()) login.challenges.push_back("Negotiate " + wire::to_base64(reply));
    return identity;
  }
  refuse("the Authorization header is of a kind that this server does not accept");
}

std::string Authenticator::subject_of(const std::string& jwt) const {
  for (const bool is_missed : {false, true}) {
    for (const auto& source : key_sources_) {
      if (auto subject = source->keys(is_missed)->subject_of(jwt, expected_claims_))
        return std::move(*subject);
    }
  }
  refuse("the JWT is not signed by a trusted key");
}

Identity Authenticator::log_in_by_password(const std::string& user, const std::string& password,
                                           const Peer& peer, const std::string& actor) const {
  if (!passwords_ && takes_password_of(peer))
    return is_on() ? log_in_by_certificate(peer, actor) : claim(user, actor);
  // Without the name, in place of which people type passwords.
  if (!passwords_ || !passwords_->accepts(user, password)) refuse("wrong user name or password");
  return users_.identify(user, Proof::kPassword, actor, peer.address);
}

Identity Authenticator::log_in_by_certificate(const Peer& peer, const std::string& actor) const {
  if (!takes_certificate_of(peer)) refuse("no credentials were given");
  return users_.identify(common_name(*peer.certificate), Proof::kCertificate, actor, peer.address);
}

Identity Authenticator::log_in_as(const std::string& principal, const Peer& peer,
                                  const std::string& actor) const {
  const PrincipalRules& rules = kerberos_->rules();
  return users_.identify(rules.user_of(principal), Proof::kKerberos, rules.user_of(actor),
                         peer.address);
}

}  // namespace skep::security
