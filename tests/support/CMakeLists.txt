find_package(re2 REQUIRED)

# What the benchmark and the fuzz targets share with the tests.
skep_library(samples SOURCES expressions.cpp samples.cpp PUBLIC skep_model)
target_compile_definitions(skep_samples PUBLIC SKEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(skep_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)
skep_library(wire SOURCES filled_request.cpp wire.cpp PUBLIC skep_samples skep_rpc PRIVATE re2::re2)

skep_library(test_support UNOPTIMISED
  SOURCES api.cpp database_server.cpp embedded.cpp furnishing.cpp process.cpp sandbox.cpp
  PUBLIC skep_wire skep_server Catch2::Catch2)
target_compile_definitions(skep_test_support
  PUBLIC SKEP_COMPAT="${PROJECT_BINARY_DIR}/compat"
  PRIVATE SKEP_PROGRAM="$<TARGET_FILE:skep>" SKEP_DATABASES="${PROJECT_SOURCE_DIR}/.env/databases/bin")
add_dependencies(skep_test_support skep)
