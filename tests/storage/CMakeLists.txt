skep_tests(storage-tests
  failures_test.cpp local_test.cpp locations_test.cpp mock_s3.cpp objects_test.cpp)
target_include_directories(storage-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
skep_tests_on_servers(storage-tests)
