uenic_library(uenic_topology SOURCES routes.cpp topology.cpp LINK uenic_wire)
uenic_library(uenic_fabric
  SOURCES egress_port.cpp fabric.cpp link.cpp npm_monitor.cpp switch.cpp faults/drop_script.cpp
          faults/impairments.cpp pfc/deadlock_watch.cpp pfc/pausing_mac.cpp pfc/pfc_port.cpp
          pfc/pfc_switch.cpp pfc/shared_buffer.cpp
  LINK uenic_sim uenic_topology)
