# The rules need no SystemC; the modules add sockets and time.
uenic_library(uenic_nic_rules
  SOURCES ack_generator.cpp ack_parser.cpp cflag_extractor.cpp conn_lookup.cpp
          credit_accounts.cpp credit_granter.cpp firmware_port.cpp
          inputs.cpp npm_receiver.cpp nscc.cpp packet_builder.cpp packet_pool.cpp path_selector.cpp
          peer_lookup.cpp rate_table.cpp retransmit_timers.cpp routes.cpp sack_bitmap.cpp
          send_window.cpp tx_scheduler.cpp
  LINK uenic_wire)
uenic_library(uenic_nic
  SOURCES model_nic.cpp model_nic_credit.cpp model_nic_ports.cpp nic.cpp pipeline.cpp
  LINK uenic_nic_rules uenic_sim)
