skep_library(store
  SOURCES changes.cpp claims.cpp databases.cpp descriptors.cpp documents.cpp functions.cpp grants.cpp
          locks.cpp moves.cpp partitions.cpp roles.cpp schema.cpp selection.cpp statistics.cpp store.cpp
          tables.cpp trash.cpp writer.cpp
  PUBLIC skep_model skep_sql
  PRIVATE skep_schema simdjson::simdjson)
