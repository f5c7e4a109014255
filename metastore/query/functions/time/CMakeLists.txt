target_sources(skep_query_functions PRIVATE
  arguments.cpp arithmetic.cpp date_pattern.cpp date_pattern_parse.cpp days.cpp formatting.cpp
  parts.cpp time.cpp)
