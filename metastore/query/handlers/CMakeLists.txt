skep_library(query_handlers
  SOURCES handler.cpp
  PUBLIC skep_query_context)
add_subdirectory(hbase)
add_subdirectory(mongo)
