uenic_test(fabric_test
  SOURCES calendar_test.cpp descriptor_test.cpp fabric_bench.cpp lanes_test.cpp link_test.cpp
          npm_test.cpp pfc_test.cpp switch_test.cpp topology_test.cpp
  LINK uenic_fabric)

add_executable(fabric_speed EXCLUDE_FROM_ALL fabric_speed.cpp)
target_link_libraries(fabric_speed PRIVATE uenic_fabric)
uenic_target(fabric_speed)
