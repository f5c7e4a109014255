skep_library(query_plan
  SOURCES plan.cpp
  PUBLIC skep_query_scan)
