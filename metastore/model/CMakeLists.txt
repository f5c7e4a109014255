skep_library(model
  SOURCES accuracy.cpp avro_schema.cpp capabilities.cpp column_statistics.cpp column_type.cpp
          constraints.cpp expression.cpp expression_literal.cpp filter.cpp filter_lexer.cpp
          filter_parser.cpp key_values.cpp kryo_classes.cpp kryo_graph.cpp kryo_input.cpp
          location.cpp name_spans.cpp names.cpp parameters.cpp partition_order.cpp pattern.cpp
          selector.cpp valid_lists.cpp
  PUBLIC skep_base
  PRIVATE absl::flat_hash_map absl::time nlohmann_json::nlohmann_json re2::re2)
