target_sources(skep_query_functions PRIVATE collections.cpp generators.cpp)
