#pragma once

#include <string_view>

namespace skep::security {

/// How one kind of server differs in its logins. The keys are for messages: whatever they are
/// called, their values come in the fields of `SecuritySettings`.
struct LoginRules {
  std::string_view tls_key;
  std::string_view keystore_key;
  std::string_view authentication_key;
  std::string_view kerberos_key;  ///< The one that usually turns Kerberos on.
  std::string_view principal_key;
  std::string_view keytab_key;
  std::string_view protection_key;
  std::string_view jwks_key;

  /// Its clients send a name and a password even where none is checked.
  bool expects_idle_passwords = false;
  /// Its clients may insist on SASL's own protection under TLS too.
  bool offers_protection_under_tls = false;
};

inline constexpr LoginRules kMetastoreLogins{
    .tls_key = "hive.metastore.use.SSL",
    .keystore_key = "hive.metastore.keystore.path",
    .authentication_key = "hive.metastore.authentication",
    .kerberos_key = "hive.metastore.sasl.enabled",
    .principal_key = "hive.metastore.kerberos.principal",
    .keytab_key = "hive.metastore.kerberos.keytab.file",
    .protection_key = "hadoop.rpc.protection",
    .jwks_key = "hive.metastore.authentication.jwt.jwks.url",
};

inline constexpr LoginRules kHiveServer2Logins{
    .tls_key = "hive.server2.use.SSL",
    .keystore_key = "hive.server2.keystore.path",
    .authentication_key = "hive.server2.authentication",
    .kerberos_key = "hive.server2.authentication=KERBEROS",
    .principal_key = "hive.server2.authentication.kerberos.principal",
    .keytab_key = "hive.server2.authentication.kerberos.keytab",
    .protection_key = "hive.server2.thrift.sasl.qop",
    .jwks_key = "hive.server2.authentication.jwt.jwks.url",
    .expects_idle_passwords = true,
    .offers_protection_under_tls = true,
};

}  // namespace skep::security
