skep_library(query_ddl
  SOURCES ddl.cpp
  PUBLIC skep_query_write)
