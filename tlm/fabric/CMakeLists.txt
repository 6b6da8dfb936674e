uenic_library(uenic_topology SOURCES routes.cpp topology.cpp LINK uenic_wire)
uenic_library(uenic_fabric
  SOURCES drop_script.cpp egress_port.cpp fabric.cpp impairments.cpp link.cpp npm_monitor.cpp
          switch.cpp
  LINK uenic_sim uenic_topology)
