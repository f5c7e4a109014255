skep_library(hs2
  SOURCES service.cpp
  PUBLIC skep_query_session skep_security skep_tcli)
