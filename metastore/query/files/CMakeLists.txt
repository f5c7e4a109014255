skep_library(query_files
  SOURCES files.cpp
  PUBLIC skep_warehouse)
