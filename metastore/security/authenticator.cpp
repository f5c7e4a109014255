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

}  // namespace

Authenticator::Authenticator(const Settings& settings, store::Store& store)
    : users_(settings),
      certificates_log_in_(settings.certificates_log_in),
      expected_claims_{settings.jwt_issuer, settings.jwt_audiences} {
  check_tls_settings(settings);
  if (!settings.password_file.path.empty())
    passwords_ = std::make_unique<PasswordFile>(settings.password_file.path);

  if (settings.uses_sasl || asks_for(settings, "KERBEROS")) {
    kerberos_ = std::make_unique<const Kerberos>(settings);
    require_mechanism("GSSAPI");
    protection_ = wire::Protection::of(settings.rpc_protection);
    if (settings.uses_tls) protection_ = {};  // As in Hive, whose client then takes nothing more.
    if (settings.issues_tokens) {
      tokens_ = std::make_unique<const Tokens>(settings, store);
      require_mechanism("DIGEST-MD5");
      wire::prepare_digest(protection_);
    }
  }

  if (settings.jwks_urls.empty() && (asks_for(settings, "JWT") || !settings.jwt_issuer.empty() ||
                                     !settings.jwt_audiences.empty()))
    fail(ErrorKind::kInvalidInput, "JWTs need hive.metastore.authentication.jwt.jwks.url");
  for (const std::string& place : settings.jwks_urls)
    key_sources_.push_back(std::make_unique<KeySource>(place, settings.jwks_authorities.path));
  if (!key_sources_.empty() && settings.jwt_audiences.empty())
    log::warning("skep.jwt.audience is not set, so JWTs made for other services are accepted");

  // Hive's site files often keep these keys with the switch off, and HDFS may need the keytab.
  if (!settings.uses_tls && !settings.keystore.path.empty())
    log::warning("there is a keystore but no TLS, because hive.metastore.use.SSL is off");
  if (!is_on() && !settings.keytab.path.empty())
    log::warning(
        "there is a keytab but nobody has to log in, because hive.metastore.sasl.enabled is off");

  if (settings.uses_tls || (!passwords_ && key_sources_.empty())) return;
  if (protection_.least > 0) {
    fail(ErrorKind::kInvalidInput,
         "hadoop.rpc.protection asks for more than passwords and JWTs can give without "
         "hive.metastore.use.SSL=true");
  }
  log::warning("passwords and JWTs travel in the clear, because hive.metastore.use.SSL is off");
}

bool Authenticator::is_on() const {
  return passwords_ || kerberos_ || !key_sources_.empty() || certificates_log_in_;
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
  if (!is_on()) {
    if (!actor.empty() && !is_user_name(actor)) refuse("the user's name is not plain text");
    return {.user = actor};
  }
  if (authorization.empty()) return log_in_by_certificate(peer, actor);
  std::pair<std::string, std::string> words =
      absl::StrSplit(authorization, absl::MaxSplits(' ', 1));
  auto& [scheme, credentials] = words;
  absl::AsciiStrToLower(&scheme);
  absl::StripAsciiWhitespace(&credentials);
  if (scheme == "basic" && passwords_) {
    const std::string both = decoded(credentials);
    const std::pair<std::string, std::string> parts = absl::StrSplit(both, absl::MaxSplits(':', 1));
    return log_in_by_password(parts.first, parts.second, peer, actor);
  }
  if (scheme == "bearer" && !key_sources_.empty())
    return users_.identify(subject_of(credentials), Proof::kJwt, actor, peer.address);
  if (scheme == "negotiate" && kerberos_) {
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
