uenic_library(uenic_sim SOURCES calendar.cpp LINK uenic_systemc)
