uenic_library(uenic_roce
  SOURCES dcqcn.cpp requester.cpp responder.cpp roce_nic.cpp roce_nic_line.cpp
  LINK uenic_host)
