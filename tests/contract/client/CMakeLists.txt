skep_tests(client-tests
  calls_test.cpp failover_test.cpp generations_test.cpp locks_test.cpp mock_hive.cpp
  site_test.cpp)
target_compile_definitions(client-tests PRIVATE SKEP_EXAMPLE="$<TARGET_FILE:skep-example>")
add_dependencies(client-tests skep-example)
skep_tests_on_servers(client-tests)
