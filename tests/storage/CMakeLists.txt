skep_tests(storage-tests
  failures_test.cpp local_test.cpp locations_test.cpp mock_s3.cpp objects_test.cpp)
set_source_files_properties(mock_s3.cpp PROPERTIES COMPILE_DEFINITIONS CPPHTTPLIB_LISTEN_BACKLOG=256)
skep_tests_on_servers(storage-tests)
