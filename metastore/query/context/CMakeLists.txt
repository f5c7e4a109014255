skep_library(query_context
  SOURCES catalog.cpp partitions.cpp reach.cpp secrets.cpp storage.cpp
  PUBLIC skep_query_formats skep_query_functions skep_query_syntax)
