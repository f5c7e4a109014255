skep_library(query_session
  SOURCES configuration.cpp explain.cpp printer.cpp script.cpp session.cpp
  PUBLIC skep_query_spark
  PRIVATE skep_sql)
