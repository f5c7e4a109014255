#pragma once

#include <skep/wire/principal.h>

#include <memory>
#include <string>

#include "base/settings.h"
#include "security/login_rules.h"
#include "security/principal_rules.h"

struct gss_cred_id_struct;

namespace skep::security {

/// That of krb5.conf, as for Hadoop. If it names none, that of the server's principal.
std::string default_realm(const Settings& settings);

/// Whether a GSSAPI token has the form of Kerberos's first message, which presents a ticket.
bool presents_ticket(std::string token);

/// The server's side of Kerberos. It needs the keytab, and never asks the KDC. Thread-safe.
class Kerberos {
 public:
  /// Throws if the settings are incomplete, or the keytab has no key for the principal.
  Kerberos(const Settings& settings, const LoginRules& keys);

  struct Accepted {
    std::string principal;
    std::string reply;  ///< Proves the server to a client that asks for it.
  };

  /// Accepts a SPNEGO token for the principal or any of the HTTP keytab, or throws `kForbidden`.
  [[nodiscard]] Accepted negotiate(std::string token) const;

  [[nodiscard]] const wire::Principal& principal() const { return principal_; }
  [[nodiscard]] const PrincipalRules& rules() const { return rules_; }
  /// Of the principal alone.
  [[nodiscard]] gss_cred_id_struct* credentials() const { return credentials_.get(); }

 private:
  wire::Principal principal_;
  PrincipalRules rules_;
  std::shared_ptr<gss_cred_id_struct> credentials_;
  std::shared_ptr<gss_cred_id_struct> http_credentials_;
};

}  // namespace skep::security
