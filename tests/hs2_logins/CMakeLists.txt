find_package(re2 REQUIRED)

skep_tests(hs2-login-tests command_test.cpp front_door.cpp logins_test.cpp rights_test.cpp)
target_link_libraries(hs2-login-tests PRIVATE skep_security_fixtures skep_tcli re2::re2)
target_include_directories(hs2-login-tests PRIVATE ${PROJECT_SOURCE_DIR}/client/src)
