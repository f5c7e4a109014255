find_package(re2 REQUIRED)

skep_library(front_door UNOPTIMISED SOURCES front_door.cpp
  PUBLIC skep_security_fixtures skep_tcli re2::re2)
target_include_directories(skep_front_door PUBLIC ${PROJECT_SOURCE_DIR}/client/src)

skep_tests(hs2-login-tests command_test.cpp logins_test.cpp rights_test.cpp)
target_link_libraries(hs2-login-tests PRIVATE skep_front_door)
