uenic_library(uenic_host SOURCES dma.cpp host_engine.cpp inbound.cpp outbound.cpp LINK uenic_nic)
