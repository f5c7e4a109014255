skep_library(base
  SOURCES digest.cpp log.cpp protection.cpp settings.cpp text.cpp
  PUBLIC Skep::client absl::strings Threads::Threads
  PRIVATE OpenSSL::Crypto PkgConfig::Utf8proc re2::re2 spdlog::spdlog)
target_include_directories(skep_base PUBLIC ${PROJECT_SOURCE_DIR}/metastore)
