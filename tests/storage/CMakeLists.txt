skep_library(mock_s3 UNOPTIMISED SOURCES mock_s3.cpp PUBLIC skep_test_support)
target_compile_definitions(skep_mock_s3 PRIVATE CPPHTTPLIB_LISTEN_BACKLOG=256)

skep_tests(storage-tests failures_test.cpp local_test.cpp locations_test.cpp objects_test.cpp)
target_link_libraries(storage-tests PRIVATE skep_mock_s3)
skep_tests_on_servers(storage-tests)
