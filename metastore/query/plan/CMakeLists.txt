skep_library(query_plan
  SOURCES binder.cpp from.cpp grouping.cpp plan.cpp planner.cpp predicates.cpp pruning.cpp
          scope.cpp select.cpp table_read.cpp tables.cpp window.cpp
          kept_sources.cpp range_frame.cpp
  PUBLIC skep_query_scan)
