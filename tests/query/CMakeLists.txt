# One program, with a file for each subject.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
skep_tests(query-tests ${sources} ../storage/mock_s3.cpp)
target_link_libraries(query-tests PRIVATE skep_query_session)
