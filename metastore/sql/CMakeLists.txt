skep_library(sql
  SOURCES driver.cpp sqlite.cpp
  PUBLIC skep_base
  PRIVATE skep_schema PkgConfig::SQLite)
