skep_library(query_formats
  SOURCES format.cpp
  PUBLIC skep_query_engine skep_query_files)
add_subdirectory(orc)
add_subdirectory(parquet)
