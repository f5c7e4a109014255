skep_library(query_scan
  SOURCES scan.cpp
  PUBLIC skep_query_context)
