uenic_library(uenic_jobs SOURCES executor.cpp jobs.cpp LINK uenic_support)
