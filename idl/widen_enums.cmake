# Gives the generated enums 32 bits. Thrift's readers cast whatever number a peer sends to the enum,
# which is undefined behaviour beyond its largest value unless it has a fixed underlying type.
file(GLOB headers ${DIRECTORY}/*_types.h)
foreach(header ${headers})
  file(READ ${header} text)
  string(REPLACE "enum type {" "enum type : int32_t {" text "${text}")
  file(WRITE ${header} "${text}")
endforeach()
