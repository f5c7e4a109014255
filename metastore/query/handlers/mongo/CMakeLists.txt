find_package(mongoc-1.0 1.23 REQUIRED GLOBAL)
target_sources(skep_query_handlers PRIVATE
  address.cpp collection.cpp decoder.cpp document.cpp encoder.cpp filter.cpp mapping.cpp
  mongo_handler.cpp)
target_link_libraries(skep_query_handlers PUBLIC mongo::bson_shared PRIVATE mongo::mongoc_shared re2::re2)
