skep_library(model
  SOURCES accuracy.cpp column_statistics.cpp column_type.cpp filter.cpp filter_lexer.cpp
          filter_parser.cpp key_values.cpp location.cpp names.cpp parameters.cpp pattern.cpp
          selector.cpp
  PUBLIC skep_base
  PRIVATE nlohmann_json::nlohmann_json re2::re2)
