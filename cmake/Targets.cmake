# Warnings for code that we write; generated code goes without.
function(skep_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                                           -Wno-missing-field-initializers)
endfunction()

# Tests go unoptimised: their time goes to the server, so optimising would only slow the build.
function(skep_compile target unoptimised)
  skep_warnings(${target})
  if(unoptimised)
    target_compile_options(${target} PRIVATE -O0)
    target_precompile_headers(${target} REUSE_FROM skep_test_headers)
  elseif(TARGET skep_headers)  # The client comes before it, since it must build alone.
    target_precompile_headers(${target} REUSE_FROM skep_headers)
  endif()
endfunction()

# skep_library(<name> [UNOPTIMISED] SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines the static
# library skep_<name>.
function(skep_library name)
  cmake_parse_arguments(ARG UNOPTIMISED "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(skep_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(skep_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  skep_compile(skep_${name} ${ARG_UNOPTIMISED})
endfunction()

# skep_executable(<name> [UNOPTIMISED] SOURCES ... LINK ...)
function(skep_executable name)
  cmake_parse_arguments(ARG UNOPTIMISED "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  skep_compile(${name} ${ARG_UNOPTIMISED})
endfunction()
