skep_tests(hs2-tests caller.cpp listings_test.cpp results_test.cpp statements_test.cpp)
target_link_libraries(hs2-tests PRIVATE skep_hs2)
