skep_library(cache
  SOURCES cache.cpp partition_encoder.cpp partition_index.cpp partition_page.cpp partition_reader.cpp spool.cpp
  PUBLIC skep_store)
