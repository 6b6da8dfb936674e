uenic_test(fabric_test
  SOURCES fabric_rig.cpp lanes_test.cpp link_test.cpp
          npm_test.cpp pfc_test.cpp switch_test.cpp topology_test.cpp
  LINK uenic_fabric)
