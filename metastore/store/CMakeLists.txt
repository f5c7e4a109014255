skep_library(store
  SOURCES transfer.cpp
          catalogs.cpp changes.cpp claims.cpp constraints.cpp databases.cpp descriptors.cpp
          documents.cpp events.cpp functions.cpp grants.cpp locks.cpp moves.cpp partitions.cpp
          roles.cpp schema.cpp selection.cpp statistics.cpp store.cpp tables.cpp trash.cpp txns.cpp
          views.cpp write_ids.cpp writer.cpp
  PUBLIC skep_model skep_sql
  PRIVATE skep_schema simdjson::simdjson)
