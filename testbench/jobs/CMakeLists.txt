uenic_library(uenic_jobs SOURCES executor.cpp jobs.cpp process.cpp LINK uenic_support)
