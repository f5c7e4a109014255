skep_tests(unit-tests avro_schema_test.cpp cache_test.cpp counting_driver.cpp expression_test.cpp
           filter_test.cpp growth_test.cpp listings_test.cpp model_test.cpp round_trips_test.cpp
           settings_test.cpp store_test.cpp)
skep_tests_on_servers(unit-tests)
