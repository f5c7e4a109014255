pkg_check_modules(Curl REQUIRED IMPORTED_TARGET libcurl)
find_program(OPENSSL_PROGRAM openssl REQUIRED)

skep_tests(monitoring-tests
  http.cpp locks_test.cpp log_test.cpp metrics_test.cpp page_test.cpp port_test.cpp)
target_link_libraries(monitoring-tests PRIVATE skep_monitor PkgConfig::Curl)
target_compile_definitions(monitoring-tests PRIVATE OPENSSL_PROGRAM="${OPENSSL_PROGRAM}")
skep_tests_on_servers(monitoring-tests)
