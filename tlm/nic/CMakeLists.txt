uenic_library(uenic_nic
  SOURCES model_nic.cpp model_options.cpp nic.cpp pipeline.cpp
          model/event_arbiter.cpp model/receiver_credit.cpp model/register_port.cpp
          model/responder.cpp model/rx_port.cpp model/tx_line.cpp model/tx_port.cpp
  LINK uenic_blocks)
