skep_library(hiveserver2_command
  SOURCES calls.cpp catalog_access.cpp hiveserver2.cpp
  PUBLIC skep_command
  PRIVATE skep_hs2)
target_include_directories(skep_hiveserver2_command PRIVATE ..)
