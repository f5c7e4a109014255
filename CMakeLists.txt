cmake_minimum_required(VERSION 3.25)
project(Skep VERSION 0.1.0 LANGUAGES CXX)

option(SKEP_BUILD_SERVER "Build the skep program and the tests, not the client library alone"
       ${PROJECT_IS_TOP_LEVEL})
option(SKEP_INSTALL "Install the client library as a CMake package" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT SKEP_BUILD_SERVER AND NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # The library may go into a shared one.
endif()

include(cmake/Targets.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(idl)
add_subdirectory(client)
if(SKEP_INSTALL)
  include(cmake/Package.cmake)
endif()

if(SKEP_BUILD_SERVER)
  include(cmake/PrecompiledHeaders.cmake)
  add_subdirectory(schema)
  add_subdirectory(metastore)
  add_subdirectory(tools)
  include(cmake/Archive.cmake)
  add_subdirectory(examples)
  skep_warnings(skep-example)
  enable_testing()
  add_subdirectory(tests)
endif()
