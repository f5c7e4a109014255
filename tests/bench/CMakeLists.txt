# These only make requests, which is not timed. Optimising them would only slow the build.
set(scripts bookkeeping_scripts.cpp object_scripts.cpp shop.cpp)
set_source_files_properties(${scripts} PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
skep_executable(skep-load
  SOURCES ${scripts} calls.cpp floor.cpp hive_4_forms.cpp load.cpp scale.cpp site.cpp timing.cpp workload.cpp
  LINK skep_wire)
skep_executable(skep-client-calls SOURCES client_calls.cpp LINK skep_samples)
