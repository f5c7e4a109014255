find_package(CURL REQUIRED)
find_package(jwt-cpp REQUIRED)
pkg_check_modules(Crypt REQUIRED IMPORTED_TARGET GLOBAL libxcrypt)
pkg_check_modules(Kerberos REQUIRED IMPORTED_TARGET GLOBAL krb5-gssapi krb5)

skep_library(security
  SOURCES authenticator.cpp cyrus_server.cpp download.cpp hiveserver2.cpp hosts.cpp jwt.cpp
          kerberos.cpp key_source.cpp password_file.cpp principal_rules.cpp sasl_login.cpp tls.cpp
          tokens.cpp users.cpp
  PUBLIC skep_store OpenSSL::SSL
  PRIVATE CURL::libcurl jwt-cpp::jwt-cpp nlohmann_json::nlohmann_json PkgConfig::Crypt
          PkgConfig::Kerberos PkgConfig::SkepSasl re2::re2)
