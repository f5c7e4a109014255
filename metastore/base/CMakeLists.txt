skep_library(base
  SOURCES digest.cpp gzip.cpp installation.cpp
          log.cpp masking.cpp metrics.cpp protection.cpp settings.cpp
          settings_catalog.cpp settings_hiveserver2.cpp settings_monitoring.cpp settings_query.cpp
          settings_security.cpp settings_spark.cpp settings_storage.cpp temporary_file.cpp text.cpp work_directory.cpp
  PUBLIC Skep::client absl::strings Threads::Threads
  PRIVATE absl::time nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::Utf8proc re2::re2
          spdlog::spdlog ZLIB::ZLIB)
target_include_directories(skep_base PUBLIC ${PROJECT_SOURCE_DIR}/metastore)
