skep_library(query_value
  SOURCES calendar.cpp convert.cpp numbers.cpp print.cpp type.cpp
  PUBLIC skep_base absl::time)
