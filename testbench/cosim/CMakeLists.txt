# Apart, because the DPI library takes it without the RTL.
uenic_library(uenic_compare SOURCES compare.cpp LINK fmt::fmt)
set_target_properties(uenic_compare PROPERTIES POSITION_INDEPENDENT_CODE ON)

uenic_library(uenic_cosim
  SOURCES cycle_rig.cpp deadline_checker.cpp event_log.cpp firmware_bus.cpp
          nic_driver.cpp nic_instance.cpp port_checker.cpp rtl_nic.cpp run_options.cpp
          scoreboard.cpp setup.cpp summary_file.cpp turn_checker.cpp walk_checker.cpp
  LINK uenic_compare uenic_rtl uenic_nic uenic_firmware uenic_config Boost::json)
