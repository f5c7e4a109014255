skep_library(transfer
  SOURCES comparison.cpp peer.cpp peer_access.cpp peer_tables.cpp progress.cpp remote_target.cpp
          report.cpp table_reader.cpp table_walk.cpp transfer.cpp walk.cpp
  PUBLIC skep_server)
# For the client's connection, which its public header does not show.
target_include_directories(skep_transfer PRIVATE ${PROJECT_SOURCE_DIR}/client)
