# Under a name of our own, which a project that includes this one will not have taken.
pkg_check_modules(SkepThrift REQUIRED IMPORTED_TARGET GLOBAL thrift>=0.17)
find_program(THRIFT_COMPILER thrift REQUIRED)

# skep_generate_thrift(<file in this folder> <directory> OUTPUT ... [DEPENDS ...])
function(skep_generate_thrift definition directory)
  cmake_parse_arguments(ARG "" "" "OUTPUT;DEPENDS" ${ARGN})
  file(MAKE_DIRECTORY ${directory})
  add_custom_command(
    OUTPUT ${ARG_OUTPUT}
    COMMAND ${THRIFT_COMPILER} -r --gen cpp:no_skeleton,moveable_types -out ${directory}
            ${CMAKE_CURRENT_SOURCE_DIR}/${definition}
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${directory} -P ${CMAKE_CURRENT_SOURCE_DIR}/widen_enums.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${ARG_OUTPUT}
    DEPENDS ${definition} ${ARG_DEPENDS} widen_enums.cmake
    COMMENT "Generating the code of ${definition}")
endfunction()

set(generated ${PROJECT_BINARY_DIR}/generated/skep/hms)
set(sources ${generated}/Metastore.cpp)
set(headers ${generated}/Metastore.h ${generated}/metastore_types.h)
foreach(subject access constraints errors events locks objects older partitions requests statistics
                transactions)
  list(APPEND definitions ${subject}.thrift)
  list(APPEND sources ${generated}/${subject}_types.cpp)
  list(APPEND headers ${generated}/${subject}_types.h)
endforeach()

skep_generate_thrift(metastore.thrift ${generated} OUTPUT ${sources} ${headers}
                     DEPENDS ${definitions})

add_library(skep_idl STATIC ${sources})
target_include_directories(skep_idl SYSTEM
  PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
target_link_libraries(skep_idl PUBLIC PkgConfig::SkepThrift)

if(SKEP_BUILD_SERVER)
  set(generated ${PROJECT_BINARY_DIR}/generated/skep/tcli)
  set(outputs TCLIService.cpp TCLIService.h hiveserver2_types.cpp hiveserver2_types.h)
  list(TRANSFORM outputs PREPEND ${generated}/)
  skep_generate_thrift(hiveserver2.thrift ${generated} OUTPUT ${outputs})
  add_library(skep_tcli STATIC ${outputs})
  target_include_directories(skep_tcli SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(skep_tcli PUBLIC PkgConfig::SkepThrift)

  set(generated ${PROJECT_BINARY_DIR}/generated/skep/hbase)
  set(outputs Hbase.cpp Hbase.h hbase_types.cpp hbase_types.h)
  list(TRANSFORM outputs PREPEND ${generated}/)
  skep_generate_thrift(hbase.thrift ${generated} OUTPUT ${outputs})
  add_library(skep_hbase_wire STATIC ${outputs})
  target_include_directories(skep_hbase_wire SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(skep_hbase_wire PUBLIC PkgConfig::SkepThrift)
endif()
