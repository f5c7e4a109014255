# ORC's own CMake package would look for every library that it was built with.
find_library(Orc_LIBRARY orc REQUIRED)
target_sources(skep_query_formats PRIVATE decoder.cpp footer.cpp reader.cpp writer.cpp)
target_link_libraries(skep_query_formats PRIVATE ${Orc_LIBRARY})
