uenic_library(uenic_topology SOURCES routes.cpp topology.cpp LINK uenic_wire)
uenic_library(uenic_fabric
  SOURCES deadlock_watch.cpp drop_script.cpp egress_port.cpp fabric.cpp impairments.cpp link.cpp
          npm_monitor.cpp pausing_mac.cpp pfc_port.cpp pfc_switch.cpp shared_buffer.cpp switch.cpp
  LINK uenic_sim uenic_topology)
