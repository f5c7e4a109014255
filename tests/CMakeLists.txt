find_package(Catch2 3 REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

# skep_tests(<name> <source>...) builds one program of tests, and gives ctest each case of it.
function(skep_tests name)
  skep_executable(${name} UNOPTIMISED SOURCES ${ARGN}
                  LINK skep_test_support Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
  catch_discover_tests(${name} TEST_SPEC "~[servers]~[mysql]" DISCOVERY_MODE PRE_TEST)
endfunction()

# Runs a program of tests on PostgreSQL and on MySQL too, in one piece so that a server starts once.
# A case tagged [sqlite], [servers] or [mysql] is about those alone.
function(skep_tests_on_servers name)
  add_test(NAME "${name} on postgresql" COMMAND ${name} "~[sqlite]~[mysql]")
  add_test(NAME "${name} on mysql" COMMAND ${name} "~[sqlite]")
  foreach(backend postgresql mysql)
    set_tests_properties("${name} on ${backend}" PROPERTIES ENVIRONMENT SKEP_TEST_STORE=${backend}
                                                            LABELS servers COST 100 TIMEOUT 2400)
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(contract)
add_subdirectory(releases)
add_subdirectory(faults)
add_subdirectory(storage)
add_subdirectory(security)
add_subdirectory(hs2_logins)
add_subdirectory(authorization)
add_subdirectory(monitoring)
add_subdirectory(query)
add_subdirectory(hs2)
add_subdirectory(fuzz)
add_subdirectory(bench)
