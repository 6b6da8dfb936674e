uenic_test(limits_test SOURCES limits_command_test.cpp planted_limits_test.cpp
                               spurious_resends_test.cpp
           LINK uenic_run uenic_test_browser uenic_test_run)
add_dependencies(limits_test uenic)
