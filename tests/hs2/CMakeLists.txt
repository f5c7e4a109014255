skep_tests(hs2-tests
  caller.cpp connections_test.cpp listings_test.cpp results_test.cpp statements_test.cpp)
target_link_libraries(hs2-tests PRIVATE skep_front_door skep_hs2)
