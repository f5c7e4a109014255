skep_library(query_hbase
  SOURCES decoder.cpp encoder.cpp gateway.cpp hbase_handler.cpp key_ranges.cpp mapping.cpp
          scan.cpp sink.cpp
  PUBLIC skep_query_context
  PRIVATE skep_client skep_hbase_wire skep_model)
target_include_directories(skep_query_hbase PRIVATE ${PROJECT_SOURCE_DIR}/client/src)
target_link_libraries(skep_query_handlers PRIVATE skep_query_hbase)
