target_sources(skep_query_handlers PRIVATE
  decoder.cpp encoder.cpp gateway.cpp hbase_handler.cpp key_ranges.cpp mapping.cpp scan.cpp sink.cpp)
target_link_libraries(skep_query_handlers PRIVATE skep_client skep_hbase_wire)
