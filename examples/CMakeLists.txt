cmake_minimum_required(VERSION 3.25)
project(SkepExample LANGUAGES CXX)

set(SKEP_REPOSITORY "" CACHE STRING "A git URL to fetch Skep from; if empty, it must be installed")
set(SKEP_REVISION main CACHE STRING "The branch, tag or commit to fetch")

if(SKEP_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Skep GIT_REPOSITORY ${SKEP_REPOSITORY} GIT_TAG ${SKEP_REVISION})
  FetchContent_MakeAvailable(Skep)
elseif(NOT TARGET Skep::client)  # Skep's own build has it already.
  find_package(Skep 0.1 REQUIRED)
endif()

add_executable(skep-example example.cpp)
target_link_libraries(skep-example PRIVATE Skep::client)
