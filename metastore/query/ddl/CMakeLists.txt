skep_library(query_ddl
  SOURCES alter_partitions.cpp alter_storage.cpp alter_table.cpp analyze.cpp column_statistics.cpp
          constraints.cpp databases.cpp ddl.cpp definitions.cpp describe.cpp describe_extended.cpp
          describe_formatted.cpp repair.cpp report.cpp show.cpp show_create.cpp tables.cpp views.cpp
  PUBLIC skep_query_write
  PRIVATE absl::time skep_model)
