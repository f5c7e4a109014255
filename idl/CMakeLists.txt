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

# skep_thrift_service(<target> <folder under skep/> <name of the .thrift file> <service>)
function(skep_thrift_service target folder name service)
  set(directory ${PROJECT_BINARY_DIR}/generated/skep/${folder})
  set(outputs ${service}.cpp ${service}.h ${name}_types.cpp ${name}_types.h)
  list(TRANSFORM outputs PREPEND ${directory}/)
  skep_generate_thrift(${name}.thrift ${directory} OUTPUT ${outputs})
  add_library(${target} STATIC ${outputs})
  target_include_directories(${target} SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} PUBLIC PkgConfig::SkepThrift)
endfunction()

if(SKEP_BUILD_SERVER)
  skep_thrift_service(skep_tcli tcli hiveserver2 TCLIService)
  skep_thrift_service(skep_hbase_wire hbase hbase Hbase)
endif()
