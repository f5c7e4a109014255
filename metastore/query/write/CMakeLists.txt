skep_library(query_write
  SOURCES concatenate.cpp conversion.cpp create.cpp disk.cpp file_series.cpp guard.cpp insert.cpp
          load.cpp locks.cpp process.cpp publication.cpp staging.cpp statistics.cpp table_write.cpp
  PUBLIC skep_query_plan)
