pkg_check_modules(Curl REQUIRED IMPORTED_TARGET libcurl)

skep_tests(monitoring-tests
  http.cpp locks_test.cpp log_test.cpp metrics_test.cpp page_test.cpp port_test.cpp secrets_test.cpp)
target_link_libraries(monitoring-tests PRIVATE skep_monitor skep_security_fixtures PkgConfig::Curl)
skep_tests_on_servers(monitoring-tests)
