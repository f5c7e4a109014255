skep_library(query_functions
  SOURCES functions.cpp
  PUBLIC skep_query_engine)
add_subdirectory(text)
add_subdirectory(time)
add_subdirectory(collections)
add_subdirectory(aggregates)
