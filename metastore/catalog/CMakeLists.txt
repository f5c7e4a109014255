skep_library(catalog
  SOURCES catalog.cpp databases.cpp definitions.cpp disposal.cpp file_counts.cpp functions.cpp
          grants.cpp housekeeping.cpp left_behind.cpp locks.cpp moves.cpp new_directories.cpp partition_rows.cpp
          partitions.cpp partitions_add.cpp partitions_drop.cpp partitions_move.cpp roles.cpp sharing.cpp statistics.cpp table_changes.cpp tables.cpp
          tables_alter.cpp tables_drop.cpp tables_search.cpp trash.cpp trash_expiry.cpp
  PUBLIC skep_store skep_warehouse)
