skep_library(query_write
  SOURCES write.cpp
  PUBLIC skep_query_plan)
