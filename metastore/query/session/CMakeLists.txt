skep_library(query_session
  SOURCES session.cpp
  PUBLIC skep_query_ddl)
