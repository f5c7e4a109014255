#pragma once

#include <openssl/types.h>

#include <string>

#include "base/settings.h"
#include "security/login_rules.h"

namespace skep::security {

/// Throws if the settings for TLS contradict each other. It reads no file.
void check_tls_settings(const Settings& settings, const LoginRules& rules);

/// Makes a server's context of it: versions, certificate, key, and what clients must show. Throws
/// if the settings are incomplete or a file cannot be used.
void configure_tls(SSL_CTX& context, const Settings& settings,
                   const LoginRules& rules = kMetastoreLogins);

/// Whether every client must have a certificate.
bool requires_certificate(const Settings& settings);

/// Throws `kForbidden` unless its subject has exactly one.
std::string common_name(const X509& certificate);

}  // namespace skep::security
