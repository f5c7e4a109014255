skep_library(query_engine
  SOURCES column.cpp engine.cpp rows.cpp sql_text.cpp
  PUBLIC skep_query_value DuckDB)
