skep_library(query_files
  SOURCES confinement.cpp files.cpp
  PUBLIC skep_warehouse)
