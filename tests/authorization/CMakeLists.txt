skep_tests(authorization-tests
  audit_test.cpp every_write_test.cpp places_test.cpp rights_test.cpp site.cpp)
target_link_libraries(authorization-tests PRIVATE skep_security_fixtures)
skep_tests_on_servers(authorization-tests)
