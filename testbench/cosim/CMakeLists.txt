uenic_library(uenic_cosim
  SOURCES compare.cpp cycle_bench.cpp deadline_checker.cpp event_log.cpp firmware_bus.cpp
          nic_driver.cpp nic_instance.cpp port_checker.cpp rtl_nic.cpp run_options.cpp
          scoreboard.cpp setup.cpp summary_file.cpp turn_checker.cpp walk_checker.cpp
  LINK uenic_rtl uenic_nic uenic_firmware uenic_config Boost::json)
