uenic_library(uenic_nic
  SOURCES model_nic.cpp model_nic_credit.cpp model_nic_ports.cpp nic.cpp pipeline.cpp
  LINK uenic_blocks)
