find_package(re2 REQUIRED)

skep_tests(hs2-tests caller.cpp connections_test.cpp listings_test.cpp results_test.cpp
           statements_test.cpp ../hs2_logins/front_door.cpp)
target_link_libraries(hs2-tests PRIVATE skep_hs2 skep_security_fixtures re2::re2)
target_include_directories(hs2-tests PRIVATE ${PROJECT_SOURCE_DIR}/client/src)
