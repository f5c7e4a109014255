skep_library(query_functions
  SOURCES arithmetic.cpp coercion.cpp comparison.cpp conditionals.cpp decimals.cpp digits.cpp
          functions.cpp math.cpp operators.cpp rounding.cpp
  PUBLIC skep_query_engine
  PRIVATE Arrow::arrow_shared)
add_subdirectory(text)
add_subdirectory(time)
add_subdirectory(collections)
add_subdirectory(aggregates)
