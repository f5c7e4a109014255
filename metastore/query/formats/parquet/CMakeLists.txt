find_package(Parquet REQUIRED)
target_sources(skep_query_formats PRIVATE assembler.cpp file.cpp leaf.cpp reader.cpp writer.cpp)
target_link_libraries(skep_query_formats PRIVATE Parquet::parquet_shared)
