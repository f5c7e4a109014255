#include "security/hiveserver2.h"

#include <absl/strings/match.h>

#include "base/error.h"
#include "security/login_rules.h"

namespace skep::security {
namespace {

std::string in_hadoops_words(const std::string& quality) {
  if (absl::EqualsIgnoreCase(quality, "auth")) return "authentication";
  if (absl::EqualsIgnoreCase(quality, "auth-int")) return "integrity";
  if (absl::EqualsIgnoreCase(quality, "auth-conf")) return "privacy";
  fail(ErrorKind::kInvalidInput, kHiveServer2Logins.protection_key, " has '", quality,
       "', expected auth, auth-int or auth-conf");
}

/// The `skep.tls` keys hold for whichever of the two servers uses TLS.
void take_tls(Settings& own, const Settings& given) {
  own.uses_tls = given.hs2_uses_tls;
  own.keystore = given.hs2_keystore;
  const bool has_keystore = !given.hs2_keystore.path.empty();
  if (has_keystore || !given.hs2_keystore_password.text.empty())
    own.keystore_password = given.hs2_keystore_password;
  const bool is_for_metastore = given.uses_tls && !given.hs2_uses_tls;
  if (has_keystore || is_for_metastore) own.tls_certificate = own.tls_key = {};
  if (!is_for_metastore) return;
  own.client_authorities = {};
  own.certificates_log_in = false;
}

}  // namespace

Settings with_hiveserver2_logins(const Settings& settings) {
  Settings own = settings;
  take_tls(own, settings);
  own.authentication = settings.hs2_authentication;
  own.password_file = settings.hs2_password_file;

  own.uses_sasl = own.issues_tokens = false;
  own.principal = settings.hs2_principal;
  own.keytab = settings.hs2_keytab;
  own.http_keytab = settings.hs2_http_keytab;
  own.rpc_protection = settings.hs2_protection;
  for (std::string& quality : own.rpc_protection) quality = in_hadoops_words(quality);

  own.jwks_urls = settings.hs2_jwks_urls;
  if (own.jwks_urls.empty() && !settings.jwks_urls.empty()) {
    own.jwt_issuer.clear();
    own.jwt_audiences.clear();
  }
  return own;
}

}  // namespace skep::security
