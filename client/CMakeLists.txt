find_package(OpenSSL 3 REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(SkepSasl REQUIRED IMPORTED_TARGET GLOBAL libsasl2)

skep_library(client
  SOURCES src/client.cpp src/connection.cpp src/constraints.cpp src/databases.cpp src/errors.cpp
          src/events.cpp src/http_transport.cpp src/link.cpp src/lock.cpp src/options.cpp
          src/partition_name.cpp src/partition_reads.cpp src/partition_writes.cpp
          src/sasl_login.cpp src/site_files.cpp src/statistics.cpp src/tables.cpp src/transports.cpp
          src/wire/bytes.cpp src/wire/certificates.cpp src/wire/http.cpp src/wire/principal.cpp
          src/wire/sasl.cpp src/wire/socket.cpp src/wire/tls.cpp src/wire/token.cpp
  PUBLIC skep_idl
  PRIVATE OpenSSL::SSL PkgConfig::SkepSasl pugixml::pugixml Threads::Threads)
target_include_directories(skep_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(skep_client PUBLIC cxx_std_20)
add_library(Skep::client ALIAS skep_client)
