# One program, with a file for each subject.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
skep_tests(query-tests ${sources})
target_link_libraries(query-tests PRIVATE skep_mock_s3 skep_query_session)

get_property(layers GLOBAL PROPERTY skep_query_layers)
add_test(NAME "the runner's layers include only those under them"
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/metastore "-DLAYERS=${layers}"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
