skep_executable(skep-load SOURCES floor.cpp hive_4_forms.cpp load.cpp workload.cpp LINK skep_wire)
