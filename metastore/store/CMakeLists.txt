skep_library(store
  SOURCES backup.cpp catalogs.cpp changes.cpp claims.cpp constraints.cpp databases.cpp
          descriptors.cpp documents.cpp events.cpp functions.cpp grants.cpp locks.cpp
          long_parameters.cpp moves.cpp partitions.cpp ranking.cpp
          roles.cpp schema.cpp selection.cpp shape.cpp statistics.cpp store.cpp
          tables.cpp tokens.cpp transaction.cpp transfer.cpp trash.cpp txns.cpp validation.cpp
          views.cpp write_ids.cpp writer.cpp
  PUBLIC skep_model skep_sql
  PRIVATE skep_schema simdjson::simdjson)
