skep_library(catalog
  SOURCES adoption.cpp adoption_tables.cpp announce.cpp catalog.cpp catalogs.cpp change.cpp
          constraints.cpp databases.cpp definitions.cpp demands.cpp disposal.cpp event_messages.cpp
          events.cpp file_counts.cpp functions.cpp grants.cpp housekeeping.cpp left_behind.cpp
          locks.cpp move_lease.cpp moves.cpp new_directories.cpp partition_rows.cpp partitions.cpp
          partitions_add.cpp partitions_drop.cpp partitions_list.cpp partitions_move.cpp
          placement.cpp policy.cpp rights.cpp roles.cpp sharing.cpp spark_path.cpp statistics.cpp
          statistics_changes.cpp table_changes.cpp
          tables.cpp tables_alter.cpp tables_at.cpp tables_columns.cpp tables_drop.cpp tables_search.cpp
          tables_truncate.cpp translation.cpp trash.cpp trash_expiry.cpp txns.cpp views.cpp
          write_ids.cpp
  PUBLIC skep_store skep_warehouse
  PRIVATE nlohmann_json::nlohmann_json)
