skep_library(server
  SOURCES listener.cpp local_transport.cpp metastore.cpp
  PUBLIC skep_rpc)
