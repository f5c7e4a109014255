#include "security/tls.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <openssl/ssl.h>
#include <skep/wire/tls.h>

#include <algorithm>

#include "security/identity.h"

namespace skep::security {
namespace {

bool is_banned(const Settings& settings, std::string_view version) {
  return std::ranges::any_of(settings.banned_tls_versions, [&](const std::string& banned) {
    return absl::EqualsIgnoreCase(banned, version);
  });
}

}  // namespace

void check_tls_settings(const Settings& settings, const LoginRules& rules) {
  const bool has_authorities = !settings.client_authorities.path.empty();
  if (settings.certificates_log_in && !has_authorities)
    fail(ErrorKind::kInvalidInput, "skep.tls.client.login needs skep.tls.client.authorities");
  const bool has_pem = !settings.tls_certificate.path.empty() || !settings.tls_key.path.empty();
  if (!settings.uses_tls && ((has_pem && !settings.hs2_uses_tls) || has_authorities))
    fail(ErrorKind::kInvalidInput, "the skep.tls settings need ", rules.tls_key, "=true");
}

void configure_tls(SSL_CTX& context, const Settings& settings, const LoginRules& rules) {
  const FileName& file =
      settings.tls_certificate.path.empty() ? settings.keystore : settings.tls_certificate;
  if (file.path.empty()) {
    fail(ErrorKind::kInvalidInput, rules.tls_key,
         " asks for TLS, but neither skep.tls.certificate nor ", rules.keystore_key, " is set");
  }
  wire::use_certificate(context, file.path, settings.tls_key.path, settings.keystore_password.text);

  const int least = is_banned(settings, "TLSv1.2") ? TLS1_3_VERSION : TLS1_2_VERSION;
  const int most = is_banned(settings, "TLSv1.3") ? TLS1_2_VERSION : TLS1_3_VERSION;
  if (least > most) fail(ErrorKind::kInvalidInput, "hive.ssl.protocol.blacklist leaves no version");
  SSL_CTX_set_min_proto_version(&context, least);
  SSL_CTX_set_max_proto_version(&context, most);
  // No session is resumed, so each connection has its certificate checked.
  SSL_CTX_set_options(&context,
                      SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_session_cache_mode(&context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(&context, 0);
  SSL_CTX_set_cipher_list(&context, "ECDHE+AESGCM:ECDHE+CHACHA20");

  if (settings.client_authorities.path.empty()) return;
  wire::trust_certificates(context, settings.client_authorities.path,
                           settings.truststore_password.text);
  const int if_missing = settings.requires_client_certificate ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0;
  SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | if_missing, nullptr);
}

bool requires_certificate(const Settings& settings) {
  return !settings.client_authorities.path.empty() && settings.requires_client_certificate;
}

std::string common_name(const X509& certificate) {
  const X509_NAME* subject = X509_get_subject_name(&certificate);
  const int index = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  if (index < 0 || X509_NAME_get_index_by_NID(subject, NID_commonName, index) >= 0)
    refuse("the client's certificate must have exactly one common name");
  unsigned char* text = nullptr;
  const int size =
      ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)));
  if (size < 0) refuse("the common name of the client's certificate is not text");
  const absl::Cleanup release = [&] { OPENSSL_free(text); };
  return {reinterpret_cast<const char*>(text), static_cast<size_t>(size)};
}

}  // namespace skep::security
