find_package(pugixml REQUIRED)

skep_library(client
  SOURCES src/client.cpp src/connection.cpp src/databases.cpp src/errors.cpp src/events.cpp
          src/link.cpp src/lock.cpp src/options.cpp src/partition_name.cpp src/partition_reads.cpp
          src/partition_writes.cpp src/site_files.cpp src/socket.cpp src/statistics.cpp
          src/tables.cpp
  PUBLIC skep_idl
  PRIVATE pugixml::pugixml Threads::Threads)
target_include_directories(skep_client
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(skep_client PUBLIC cxx_std_20)
add_library(Skep::client ALIAS skep_client)
