find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What both programs need.
skep_library(command
  SOURCES bundled.cpp command.cpp options.cpp serving.cpp
  PUBLIC skep_server CLI11::CLI11
  PRIVATE PkgConfig::SkepSasl)

skep_executable(skep
  SOURCES backup.cpp export.cpp hive_names.cpp import.cpp json.cpp locks.cpp ls.cpp main.cpp
          methods.cpp passwd.cpp print.cpp schema.cpp serve.cpp settings.cpp show.cpp trash.cpp
          undrop.cpp
  LINK skep_command skep_monitor skep_transfer nlohmann_json::nlohmann_json)
target_compile_definitions(skep PRIVATE SKEP_VERSION="${PROJECT_VERSION}")

# The same program under Hive's names, in a folder of their own so that they shadow no real Hive.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
foreach(name hive hiveserver2 schematool)
  file(CREATE_LINK ../bin/skep ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
endforeach()

add_subdirectory(hiveserver2)
add_subdirectory(sql)
