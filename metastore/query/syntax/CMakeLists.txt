skep_library(query_syntax
  SOURCES parser.cpp
  PUBLIC skep_query_value)
add_subdirectory(ddl)
