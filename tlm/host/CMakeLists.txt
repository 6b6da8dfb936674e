uenic_library(uenic_host
  SOURCES dma.cpp host_engine.cpp inbound.cpp outbound.cpp outbound_packets.cpp outbound_reads.cpp
          outbound_slots.cpp pending_work.cpp receive_queues.cpp response_log.cpp ses_rules.cpp
          spare_connections.cpp
  LINK uenic_nic)
