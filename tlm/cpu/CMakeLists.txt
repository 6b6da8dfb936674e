uenic_library(uenic_cpu_native SOURCES native_core.cpp LINK uenic_sim)
