skep_library(query_plan
  SOURCES binder.cpp from.cpp grouping.cpp kept_sources.cpp plan.cpp planner.cpp predicates.cpp
          pruning.cpp range_frame.cpp scope.cpp select.cpp table_read.cpp tables.cpp window.cpp
  PUBLIC skep_query_scan)
