# Warnings for code that we write; generated code goes without.
function(skep_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                                           -Wno-missing-field-initializers)
endfunction()

# skep_library(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines the static library skep_<name>.
function(skep_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(skep_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(skep_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  skep_warnings(skep_${name})
endfunction()

# skep_executable(<name> SOURCES ... LINK ...)
function(skep_executable name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  skep_warnings(${name})
endfunction()
