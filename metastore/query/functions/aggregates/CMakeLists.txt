target_sources(skep_query_functions PRIVATE
  aggregates.cpp histogram.cpp operands.cpp percentiles.cpp statistics.cpp windows.cpp)
