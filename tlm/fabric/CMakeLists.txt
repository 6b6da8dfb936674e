uenic_library(uenic_topology SOURCES routes.cpp topology.cpp LINK uenic_wire)
