cmake_minimum_required(VERSION 3.25)
project(Skep VERSION 0.1.0 LANGUAGES CXX)

option(SKEP_BUILD_SERVER "Build the skep program and the tests, not the client library alone"
       ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Targets.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(idl)
add_subdirectory(client)

if(SKEP_BUILD_SERVER)
  add_subdirectory(schema)
  add_subdirectory(metastore)
  add_subdirectory(tools)
  enable_testing()
  add_subdirectory(tests)
endif()
