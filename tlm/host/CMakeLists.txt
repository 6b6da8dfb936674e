uenic_library(uenic_host SOURCES dma.cpp host_engine.cpp inbound.cpp outbound.cpp outbound_slots.cpp
                                 spare_connections.cpp LINK uenic_nic)
