# One unit, so that the rules are inlined into their modules.
uenic_library(uenic_nic
  SOURCES ack_generator.cpp ack_parser.cpp cflag_extractor.cpp conn_lookup.cpp
          credit_accounts.cpp credit_granter.cpp firmware_port.cpp inputs.cpp model_nic.cpp
          model_nic_credit.cpp model_nic_ports.cpp nic.cpp npm_receiver.cpp nscc.cpp
          packet_builder.cpp packet_pool.cpp path_selector.cpp peer_check.cpp peer_lookup.cpp
          pipeline.cpp rate_table.cpp receive_window.cpp retransmit_timers.cpp routes.cpp
          sack_bitmap.cpp send_window.cpp tx_scheduler.cpp
  LINK uenic_sim uenic_wire)
