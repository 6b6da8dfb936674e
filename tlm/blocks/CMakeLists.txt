uenic_library(uenic_blocks
  SOURCES firmware_port.cpp inputs.cpp routes.cpp
          congestion/cflag_extractor.cpp congestion/credit_accounts.cpp congestion/credit_granter.cpp
          congestion/nscc.cpp congestion/path_selector.cpp congestion/rate_table.cpp
          receive/ack_generator.cpp receive/ack_parser.cpp receive/npm_receiver.cpp
          receive/peer_lookup.cpp receive/receive_window.cpp
          transmit/packet_builder.cpp transmit/tx_scheduler.cpp
          window/conn_lookup.cpp window/packet_pool.cpp window/peer_check.cpp
          window/retransmit_timers.cpp window/sack_bitmap.cpp window/send_window.cpp
  LINK uenic_sim uenic_wire)
