# Precompiled headers take a quarter off the build. GCC needs one for each level of optimisation.
find_package(absl REQUIRED)
find_package(Catch2 3 REQUIRED)

set(no_code ${PROJECT_BINARY_DIR}/generated/no_code.cpp)
file(CONFIGURE OUTPUT ${no_code} CONTENT "")
foreach(target skep_headers skep_test_headers)
  add_library(${target} OBJECT ${no_code})
  skep_warnings(${target})  # -Wpedantic changes the predefined macros.
  target_link_libraries(${target} PRIVATE skep_idl absl::strings Threads::Threads)
  target_precompile_headers(${target} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/common_headers.h)
endforeach()

target_compile_options(skep_test_headers PRIVATE -O0)
target_link_libraries(skep_test_headers PRIVATE Catch2::Catch2)
target_precompile_headers(skep_test_headers PRIVATE
  <catch2/catch_test_macros.hpp> <catch2/generators/catch_generators.hpp>
  <catch2/matchers/catch_matchers_string.hpp> <skep/hms/Metastore.h>)
