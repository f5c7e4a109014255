pkg_check_modules(StorageHttp REQUIRED IMPORTED_TARGET libcurl krb5-gssapi)

# storage_module(<name> SOURCES ... LINK ...) is loaded at its first use; see modules.h.
function(storage_module name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(skep_${name} MODULE ${ARG_SOURCES})
  set_target_properties(skep_${name} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/skep)
  target_include_directories(skep_${name} PRIVATE ${PROJECT_SOURCE_DIR}/metastore)
  target_link_libraries(skep_${name} PRIVATE ${ARG_LINK})
  skep_warnings(skep_${name})
endfunction()

storage_module(arrow
  SOURCES modules/arrow_clients.cpp modules/arrow_objects.cpp
  LINK Arrow::arrow_shared)
storage_module(http SOURCES modules/curl_client.cpp modules/spnego.cpp
               LINK PkgConfig::StorageHttp absl::strings)

skep_library(warehouse
  SOURCES background.cpp buckets.cpp hdfs_clusters.cpp hdfs_volume.cpp inheritance.cpp
          local_files.cpp local_paths.cpp local_volume.cpp modules.cpp object_volume.cpp
          tree_volume.cpp volumes.cpp warehouse.cpp webhdfs.cpp
  PUBLIC skep_model
  PRIVATE ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json re2::re2)
add_dependencies(skep_warehouse skep_arrow skep_http)
