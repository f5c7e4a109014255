find_package(ICU REQUIRED COMPONENTS uc)

skep_library(query_syntax
  SOURCES calls.cpp expressions.cpp from.cpp lexer.cpp literals.cpp parser.cpp queries.cpp
          types.cpp writes.cpp
  PUBLIC skep_query_value
  PRIVATE ICU::uc)
add_subdirectory(ddl)
