skep_library(query_files
  SOURCES confinement.cpp files.cpp scratch_directory.cpp start_files.cpp
  PUBLIC skep_warehouse)
