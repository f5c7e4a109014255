skep_tests(fault-tests
  crash_test.cpp full_disk_test.cpp model_test.cpp races_test.cpp replicas_test.cpp storage_test.cpp
  wire_test.cpp)
skep_tests_on_servers(fault-tests)
