find_package(OpenSSL REQUIRED)
find_program(KDC_PROGRAM krb5kdc PATH_SUFFIXES sbin REQUIRED)
find_program(KINIT_PROGRAM kinit REQUIRED)
find_program(OPENSSL_PROGRAM openssl REQUIRED)
cmake_path(GET KDC_PROGRAM PARENT_PATH kdc_directory)

# Real peers and credentials, for any test that needs a login.
skep_library(security_fixtures UNOPTIMISED
  SOURCES fixtures/certificates.cpp fixtures/gss_client.cpp fixtures/jwt_signer.cpp fixtures/kdc.cpp
          fixtures/logins.cpp
  PUBLIC skep_test_support nlohmann_json::nlohmann_json
  PRIVATE OpenSSL::Crypto PkgConfig::Kerberos)
target_include_directories(skep_security_fixtures PRIVATE ${PROJECT_SOURCE_DIR}/client/src)
target_compile_definitions(skep_security_fixtures PRIVATE
  SKEP_KDC_DIRECTORY="${kdc_directory}" SKEP_KINIT="${KINIT_PROGRAM}"
  SKEP_OPENSSL="${OPENSSL_PROGRAM}" SKEP_PROGRAM="$<TARGET_FILE:skep>")

skep_tests(security-tests
  http_test.cpp kerberos_test.cpp limits_test.cpp passwords_test.cpp rules_test.cpp tls_test.cpp
  tokens_test.cpp transports_test.cpp)
target_link_libraries(security-tests PRIVATE skep_security_fixtures)
skep_tests_on_servers(security-tests)
