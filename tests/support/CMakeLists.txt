# What the benchmark shares with the tests.
skep_library(samples SOURCES samples.cpp wire.cpp PUBLIC skep_rpc)
target_include_directories(skep_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)

skep_library(test_support
  SOURCES api.cpp embedded.cpp process.cpp sandbox.cpp
  PUBLIC skep_samples skep_server Catch2::Catch2)
target_compile_definitions(skep_test_support
  PUBLIC SKEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  PRIVATE SKEP_PROGRAM="$<TARGET_FILE:skep>")
add_dependencies(skep_test_support skep)
