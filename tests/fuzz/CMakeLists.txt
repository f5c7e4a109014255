# Each target is one program. With libFuzzer it searches; without, it is a test that runs its seeds
# and what was found before.
skep_library(fuzz_driver SOURCES driver.cpp PUBLIC skep_samples)
if(SKEP_FUZZ)
  target_compile_definitions(skep_fuzz_driver PRIVATE SKEP_FUZZ)
  target_link_options(skep_fuzz_driver PUBLIC -fsanitize=fuzzer)
endif()

foreach(target backup expression filter hiveql login message type)
  skep_executable(fuzz-${target} SOURCES ${target}.cpp LINK skep_fuzz_driver)
  add_test(NAME "seeds and findings of fuzz-${target}"
           COMMAND fuzz-${target} ${CMAKE_CURRENT_SOURCE_DIR}/findings/${target})
endforeach()
foreach(target backup login message)
  target_link_libraries(fuzz-${target} PRIVATE skep_server skep_wire)
endforeach()
target_link_libraries(fuzz-login PRIVATE PkgConfig::Crypt PkgConfig::Kerberos)
target_link_libraries(fuzz-hiveql PRIVATE skep_query_session)
