skep_tests(authorization-tests
  audit_test.cpp every_write_test.cpp places_test.cpp rights_test.cpp site.cpp)
skep_tests_on_servers(authorization-tests)
