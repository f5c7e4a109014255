add_library(skep_arrow MODULE arrow_module.cpp)
set_target_properties(skep_arrow PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(skep_arrow PRIVATE ${PROJECT_SOURCE_DIR}/metastore)
target_link_libraries(skep_arrow PRIVATE Arrow::arrow_shared)
skep_warnings(skep_arrow)

skep_library(warehouse
  SOURCES file_system.cpp local_paths.cpp warehouse.cpp
  PUBLIC skep_model
  PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(skep_warehouse PRIVATE SKEP_ARROW_MODULE="$<TARGET_FILE:skep_arrow>")
add_dependencies(skep_warehouse skep_arrow)
