skep_library(query_write
  SOURCES concatenate.cpp conversion.cpp create.cpp disk.cpp file_series.cpp guard.cpp
          handler_write.cpp insert.cpp load.cpp locks.cpp process.cpp publication.cpp staging.cpp
          statistics.cpp table_write.cpp users.cpp
  PUBLIC skep_query_plan)
# For the client's connection, which its public header does not show.
target_include_directories(skep_query_write PRIVATE ${PROJECT_SOURCE_DIR}/client)
