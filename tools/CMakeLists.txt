find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

skep_executable(skep
  SOURCES command.cpp json.cpp ls.cpp main.cpp methods.cpp print.cpp serve.cpp settings.cpp
          show.cpp trash.cpp undrop.cpp export.cpp import.cpp
  LINK skep_server skep_transfer absl::time CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(skep PRIVATE SKEP_VERSION="${PROJECT_VERSION}")
