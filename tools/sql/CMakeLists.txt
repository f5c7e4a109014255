# A program of its own, so that the metastore does not load DuckDB. `skep sql` starts it.
skep_executable(skep-sql SOURCES main.cpp LINK skep_query_session)
add_dependencies(skep skep-sql)
