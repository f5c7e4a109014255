find_package(pugixml REQUIRED)

skep_library(client
  SOURCES src/client.cpp src/partition_name.cpp src/site_files.cpp
  PUBLIC skep_idl
  PRIVATE pugixml::pugixml)
target_include_directories(skep_client PUBLIC include)
target_compile_features(skep_client PUBLIC cxx_std_20)
add_library(Skep::client ALIAS skep_client)
