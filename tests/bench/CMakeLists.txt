skep_executable(skep-load SOURCES floor.cpp load.cpp workload.cpp LINK skep_samples)
