skep_library(query_engine
  SOURCES callbacks.cpp column.cpp database.cpp engine.cpp rows.cpp spill.cpp sql_text.cpp
  PUBLIC skep_query_value DuckDB)
