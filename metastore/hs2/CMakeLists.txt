skep_library(hs2
  SOURCES catalog_listings.cpp client_session.cpp cursor.cpp failure.cpp fixed_listings.cpp
          handler.cpp limits.cpp notices.cpp operation.cpp registry.cpp service.cpp statement.cpp
          types.cpp wire_rows.cpp
  PUBLIC skep_query_session skep_security skep_tcli)
# For the client's connection, which its public header does not show.
target_include_directories(skep_hs2 PRIVATE ${PROJECT_SOURCE_DIR}/client)
