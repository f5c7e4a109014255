skep_tests(fault-tests crash_test.cpp model_test.cpp races_test.cpp storage_test.cpp wire_test.cpp)
