#pragma once

#include "base/setting_types.h"

namespace skep {

struct SecuritySettings {
  bool uses_tls = false;
  FileName tls_certificate;
  FileName tls_key;
  FileName keystore;
  Secret keystore_password;
  std::vector<std::string> banned_tls_versions;
  FileName client_authorities;
  Secret truststore_password;
  bool requires_client_certificate = false;
  bool certificates_log_in = false;

  std::vector<std::string> authentication;
  FileName password_file;

  bool uses_sasl = false;
  FileName keytab;
  FileName http_keytab;
  std::string principal;
  std::vector<std::string> rpc_protection;
  std::string principal_rules;

  /// Also off in the settings of a connection that did not log in with Kerberos.
  bool issues_tokens = false;
  // Text, because a bare number is days to some Hives and milliseconds to others.
  std::string token_renew_interval;
  std::string token_lifetime;

  std::vector<std::string> jwks_urls;
  FileName jwks_authorities;
  std::string jwt_issuer;
  std::vector<std::string> jwt_audiences;

  KeyFamily proxy_users;
  std::string static_groups;

  Limit max_connections;
  Bytes max_login_size;
  std::chrono::milliseconds stall_timeout{};

  KeyFamily client_keys;  ///< The client library reads them.
};

}  // namespace skep
