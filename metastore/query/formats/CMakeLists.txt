find_package(BZip2 REQUIRED)
find_package(Snappy REQUIRED)
pkg_check_modules(Charsets REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(Zstandard REQUIRED IMPORTED_TARGET libzstd)

skep_library(query_formats
  SOURCES byte_stream.cpp check_file.cpp columnar.cpp compression.cpp format.cpp
          rc/binary_cells.cpp rc/rc_file.cpp sequence_file.cpp
          avro/container.cpp avro/decoder.cpp avro/encoder.cpp avro/schema.cpp
          text/charset.cpp text/csv.cpp text/delimited_reader.cpp text/delimited_writer.cpp
          text/delimiters.cpp text/json_reader.cpp text/json_writer.cpp text/line_format.cpp
          text/lines.cpp text/timestamp_formats.cpp
  PUBLIC skep_query_engine skep_query_files
  PRIVATE skep_model BZip2::BZip2 nlohmann_json::nlohmann_json PkgConfig::Charsets
          PkgConfig::Zstandard simdjson::simdjson Snappy::snappy ZLIB::ZLIB)
add_subdirectory(orc)
add_subdirectory(parquet)
