target_sources(skep_query_syntax PRIVATE alter.cpp clauses.cpp create.cpp ddl.cpp show.cpp)
