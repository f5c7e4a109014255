skep_library(server
  SOURCES compact.cpp conversation.cpp gate.cpp http.cpp listener.cpp local_transport.cpp
          metastore.cpp peer_socket.cpp wire_formats.cpp
  PUBLIC skep_rpc)
