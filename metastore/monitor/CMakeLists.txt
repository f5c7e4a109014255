find_package(httplib REQUIRED)
find_package(prometheus-cpp REQUIRED)

# Embeds the page's files in the program, as rows that assets.cpp includes.
set(rows "")
foreach(file index.html icon.svg style.css app.js catalog.js charts.js elements.js operations.js)
  file(READ page/${file} text)
  string(APPEND rows "{\"/${file}\", R\"page(${text})page\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
endforeach()
file(CONFIGURE OUTPUT embedded/page.inc CONTENT "@rows@" @ONLY)

skep_library(monitor
  SOURCES activity.cpp assets.cpp browse.cpp descriptions.cpp http_server.cpp
          monitor.cpp peer.cpp series.cpp
  PUBLIC skep_server nlohmann_json::nlohmann_json OpenSSL::SSL
  PRIVATE absl::time prometheus-cpp::core re2::re2)
# Only httplib's header: its target would turn on its own TLS and compression, which go unused.
target_include_directories(skep_monitor SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded
                           $<TARGET_PROPERTY:httplib::httplib,INTERFACE_INCLUDE_DIRECTORIES>)
# A Kerberos ticket with many groups makes a long header.
target_compile_definitions(skep_monitor PRIVATE CPPHTTPLIB_HEADER_MAX_LENGTH=32768
                                                CPPHTTPLIB_LISTEN_BACKLOG=128)
