# The rules need no SystemC; the modules add sockets and time.
uenic_library(uenic_nic_rules
  SOURCES ack_parser.cpp cflag_extractor.cpp conn_lookup.cpp inputs.cpp packet_pool.cpp
          rate_table.cpp retransmit_timers.cpp sack_bitmap.cpp send_window.cpp
  LINK uenic_wire)
uenic_library(uenic_nic SOURCES model_nic.cpp nic.cpp pipeline.cpp
  LINK uenic_nic_rules uenic_sim)
