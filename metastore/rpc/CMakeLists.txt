skep_library(rpc
  SOURCES access.cpp argument_reader.cpp call.cpp catalogs.cpp connection.cpp constraints.cpp
          databases.cpp events.cpp functions.cpp locks.cpp message.cpp method_table.cpp
          partition_arguments.cpp partition_reads.cpp partition_specs.cpp partition_writes.cpp
          projection.cpp session.cpp statistics.cpp status.cpp table_reads.cpp table_writes.cpp
          tokens.cpp txns.cpp unserved.cpp views.cpp
  PUBLIC skep_cache skep_catalog skep_security)
