find_library(DuckDB_LIBRARY duckdb REQUIRED)
find_path(DuckDB_INCLUDE_DIR duckdb.h REQUIRED)
add_library(DuckDB UNKNOWN IMPORTED GLOBAL)
set_target_properties(DuckDB PROPERTIES IMPORTED_LOCATION ${DuckDB_LIBRARY}
                                        INTERFACE_INCLUDE_DIRECTORIES ${DuckDB_INCLUDE_DIR})

# Each layer uses only those before it in this list, as tests/query/layers.cmake checks.
set(layers value syntax engine functions files formats context handlers scan plan write ddl spark session)
set_property(GLOBAL PROPERTY skep_query_layers ${layers})
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()
