#pragma once

#include <openssl/types.h>
#include <skep/wire/sasl.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "security/identity.h"
#include "security/kerberos.h"
#include "security/key_source.h"
#include "security/login_rules.h"
#include "security/password_file.h"
#include "security/tokens.h"
#include "security/users.h"

namespace skep::security {

struct Peer {
  std::string address;
  const X509* certificate = nullptr;  ///< One that TLS has verified.
};

struct HttpLogin {
  /// Nothing if it is refused. With authentication off it has no `login`, and is only a claim.
  std::optional<Identity> identity;
  std::string refusal;  ///< Why, in words fit for the log and for the peer.
  /// The values of WWW-Authenticate: the ways to log in, or after Negotiate the server's own proof.
  std::vector<std::string> challenges;
};

/// Whether the settings turn on a login. It reads no file.
bool asks_for_login(const Settings& settings);

/// The ways to log in that the settings turn on. Thread-safe.
class Authenticator {
 public:
  /// Throws if the settings are incomplete or a file cannot be used. The store must outlive it.
  Authenticator(const Settings& settings, store::Store& store)
      : Authenticator(settings, kMetastoreLogins, &store) {}
  /// Without a store there are no delegation tokens.
  Authenticator(const Settings& settings, const LoginRules& rules, store::Store* store);

  /// Whether callers must log in.
  [[nodiscard]] bool is_on() const { return is_on_; }
  [[nodiscard]] const LoginRules& rules() const { return rules_; }
  [[nodiscard]] const Users& users() const { return users_; }

  /// `authorization` is that header: Basic, Bearer or Negotiate. Without it the certificate counts.
  /// `actor` is whom the request asks to act for, if anyone.
  [[nodiscard]] HttpLogin log_in_by_http(std::string_view authorization, const Peer& peer,
                                         const std::string& actor = "") const;

  // Each of these throws `kForbidden` to refuse.
  [[nodiscard]] Identity log_in_by_password(const std::string& user, const std::string& password,
                                            const Peer& peer, const std::string& actor) const;
  [[nodiscard]] Identity log_in_by_certificate(const Peer& peer, const std::string& actor) const;
  /// For a principal that Kerberos has vouched for.
  [[nodiscard]] Identity log_in_as(const std::string& principal, const Peer& peer,
                                   const std::string& actor) const;

  [[nodiscard]] bool takes_certificate_of(const Peer& peer) const {
    return certificates_log_in_ && peer.certificate != nullptr;
  }
  /// To check it, or to pass over it for the certificate or the bare name.
  [[nodiscard]] bool takes_password_of(const Peer& peer) const {
    return passwords_ || (rules_.expects_idle_passwords && (!is_on_ || takes_certificate_of(peer)));
  }
  // Both are null if they are off.
  [[nodiscard]] const Kerberos* kerberos() const { return kerberos_.get(); }
  [[nodiscard]] const Tokens* tokens() const { return tokens_.get(); }

  /// What SASL must add to a connection of Kerberos or a token. Under TLS it need add nothing.
  [[nodiscard]] wire::Protection protection() const { return protection_; }

 private:
  [[nodiscard]] Identity identify_request(std::string_view authorization, const Peer& peer,
                                          const std::string& actor, HttpLogin& login) const;
  [[nodiscard]] std::string subject_of(const std::string& jwt) const;

  void check_combination(const Settings& settings) const;

  LoginRules rules_;
  bool is_on_;
  Users users_;
  bool certificates_log_in_;
  std::unique_ptr<PasswordFile> passwords_;
  std::unique_ptr<const Kerberos> kerberos_;
  std::unique_ptr<const Tokens> tokens_;
  wire::Protection protection_;
  std::vector<std::unique_ptr<KeySource>> key_sources_;
  ExpectedClaims expected_claims_;
};

}  // namespace skep::security
