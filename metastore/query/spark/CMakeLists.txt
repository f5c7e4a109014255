find_package(Parquet REQUIRED)
skep_library(query_spark
  SOURCES agreement.cpp choice.cpp confinement.cpp dispatcher.cpp foreign_syntax.cpp job.cpp
          program.cpp results.cpp spelling.cpp survey.cpp thrift_server.cpp translation.cpp
  PUBLIC skep_query_ddl
  PRIVATE skep_tcli nlohmann_json::nlohmann_json Parquet::parquet_shared re2::re2)
