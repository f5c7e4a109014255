skep_tests(contract-tests
  access_test.cpp commands_test.cpp connection_test.cpp databases_test.cpp
  directories_test.cpp functions_test.cpp locks_test.cpp partitions_test.cpp statistics_test.cpp
  tables_test.cpp trash_test.cpp)

add_subdirectory(client)
