# Embeds the SQL files in the program, as string literals that schema.cpp includes.
function(embed output)
  set(literals "")
  foreach(file ${ARGN})
    file(READ ${file} text)
    string(APPEND literals "R\"sql(${text})sql\",\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  file(CONFIGURE OUTPUT schema/${output} CONTENT "@literals@" @ONLY)
endfunction()

# In order: a store's version is the number of these that it has had.
embed(migrations.inc migrations/0001_catalog.sql migrations/0002_transactions_and_events.sql
      migrations/0003_tokens.sql migrations/0004_long_parameters.sql)
embed(views.inc views.sql)

add_library(skep_schema INTERFACE)
target_include_directories(skep_schema SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
