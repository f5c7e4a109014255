skep_library(query_scan
  SOURCES direct.cpp parts.cpp scan.cpp source.cpp
  PUBLIC skep_query_handlers)
