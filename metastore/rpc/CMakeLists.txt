skep_library(rpc
  SOURCES access.cpp argument_reader.cpp call.cpp connection.cpp databases.cpp functions.cpp locks.cpp message.cpp
          method_table.cpp partition_reads.cpp partition_specs.cpp partition_writes.cpp session.cpp
          statistics.cpp tables.cpp
  PUBLIC skep_cache skep_catalog)
