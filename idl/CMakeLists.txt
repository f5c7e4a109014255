# Under a name of our own, which a project that includes this one will not have taken.
pkg_check_modules(SkepThrift REQUIRED IMPORTED_TARGET GLOBAL thrift>=0.17)
find_program(THRIFT_COMPILER thrift REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated/skep/hms)
set(definitions metastore.thrift)
set(sources ${generated}/Metastore.cpp)
set(headers ${generated}/Metastore.h ${generated}/metastore_types.h)
foreach(subject access constraints errors events locks objects older partitions requests statistics
                transactions)
  list(APPEND definitions ${subject}.thrift)
  list(APPEND sources ${generated}/${subject}_types.cpp)
  list(APPEND headers ${generated}/${subject}_types.h)
endforeach()

file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND ${THRIFT_COMPILER} -r --gen cpp:no_skeleton,moveable_types -out ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/metastore.thrift
  COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${generated} -P ${CMAKE_CURRENT_SOURCE_DIR}/widen_enums.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${sources} ${headers}
  DEPENDS ${definitions} widen_enums.cmake
  COMMENT "Generating the Thrift code")

add_library(skep_idl STATIC ${sources})
target_include_directories(skep_idl SYSTEM
  PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
target_link_libraries(skep_idl PUBLIC PkgConfig::SkepThrift)
