uenic_library(uenic_sim SOURCES calendar.cpp lanes.cpp LINK uenic_systemc)
