skep_library(server
  SOURCES compact.cpp listener.cpp local_transport.cpp metastore.cpp wire_formats.cpp
  PUBLIC skep_rpc)
