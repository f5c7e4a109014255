skep_tests(contract-tests
  access_test.cpp backup_test.cpp capabilities_test.cpp catalogs_test.cpp commands_test.cpp
  connection_test.cpp constraints_test.cpp databases_test.cpp directories_test.cpp events_test.cpp
  functions_test.cpp locks_test.cpp long_parameters_test.cpp partitions_test.cpp
  request_forms_test.cpp schema_test.cpp statistics_test.cpp store_url_test.cpp tables_test.cpp text_test.cpp transfer_test.cpp
  trash_test.cpp truncate_test.cpp txns_test.cpp views_test.cpp wire_formats_test.cpp)
skep_tests_on_servers(contract-tests)

add_subdirectory(client)
