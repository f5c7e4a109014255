#pragma once

#include "base/setting_types.h"

namespace skep {

/// Times and ports are text, which only `skep hiveserver2` reads. Hive takes bare numbers in units
/// that differ by key, and a value that is of no use to the metastore must not stop it.
struct HiveServer2Settings {
  std::string hs2_host;
  std::string hs2_port;
  std::string hs2_transport_mode;
  std::string hs2_http_port;
  std::string hs2_http_path;

  std::vector<std::string> hs2_authentication;
  FileName hs2_password_file;
  std::string hs2_principal;
  FileName hs2_keytab;
  FileName hs2_http_keytab;
  std::vector<std::string> hs2_protection;
  std::vector<std::string> hs2_jwks_urls;
  bool hs2_takes_proxies = false;
  bool hs2_asks_for_impersonation = false;
  bool hs2_uses_tls = false;
  FileName hs2_keystore;
  Secret hs2_keystore_password;

  std::vector<std::string> local_roots;
  std::vector<std::string> restricted_keys;
  std::vector<std::string> hidden_keys;

  std::string idle_session_timeout;
  std::string idle_operation_timeout;
  std::string long_polling_timeout;
  Limit default_fetch_rows;
  Limit max_fetch_rows;
  Limit max_running_statements;
  Limit max_sessions;
  Limit max_open_operations;
};

}  // namespace skep
