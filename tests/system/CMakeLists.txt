uenic_test(system_test SOURCES firmware_command_test.cpp register_map_test.cpp tuning_command_test.cpp
           LINK uenic_cosim uenic_test_run)
add_dependencies(system_test uenic)
