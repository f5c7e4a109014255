find_package(Catch2 3 REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

# skep_tests(<name> <source>...) builds one program of tests, and gives ctest each case of it.
function(skep_tests name)
  skep_executable(${name} SOURCES ${ARGN}
                  LINK skep_test_support Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
  # Their time goes to the server. Optimising them would only slow the build.
  target_compile_options(${name} PRIVATE -O0)
  catch_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(contract)
add_subdirectory(faults)
add_subdirectory(bench)
