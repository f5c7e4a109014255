skep_executable(skep-load SOURCES floor.cpp hive_4_forms.cpp load.cpp workload.cpp LINK skep_wire)
skep_executable(skep-client-calls SOURCES client_calls.cpp LINK skep_samples)
