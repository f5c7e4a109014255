skep_library(sql
  SOURCES batch.cpp connection.cpp dialect.cpp driver.cpp mysql.cpp postgresql.cpp server_connection.cpp
          server_driver.cpp server_url.cpp sqlite.cpp text.cpp watchdog.cpp
  PUBLIC skep_base
  PRIVATE OpenSSL::Crypto PkgConfig::MariaDB PkgConfig::PostgreSQL PkgConfig::SQLite re2::re2)
