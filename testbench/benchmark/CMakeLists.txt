uenic_library(uenic_benchmark SOURCES rtl_benchmark.cpp LINK uenic_stress)
