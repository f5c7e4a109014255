# What the benchmark shares with the tests.
skep_library(samples SOURCES samples.cpp wire.cpp PUBLIC skep_rpc)
target_include_directories(skep_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)

skep_library(test_support
  SOURCES api.cpp database_server.cpp embedded.cpp process.cpp sandbox.cpp
  PUBLIC skep_samples skep_server Catch2::Catch2)
target_compile_definitions(skep_test_support
  PUBLIC SKEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKEP_COMPAT="${PROJECT_BINARY_DIR}/compat"
  PRIVATE SKEP_PROGRAM="$<TARGET_FILE:skep>" SKEP_DATABASES="${PROJECT_SOURCE_DIR}/.env/databases/bin")
add_dependencies(skep_test_support skep)
