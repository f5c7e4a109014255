skep_library(warehouse
  SOURCES local_paths.cpp warehouse.cpp
  PUBLIC skep_model
  PRIVATE Arrow::arrow_shared)
