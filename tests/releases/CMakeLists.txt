skep_tests(release-tests answers.cpp record.cpp releases_test.cpp)
skep_tests_on_servers(release-tests)
