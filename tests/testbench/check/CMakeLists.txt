uenic_test(check_test SOURCES check_command_test.cpp switch_captures_test.cpp rules_test.cpp
                              duties_test.cpp
           LINK uenic_check uenic_test_run uenic_trace_text)
add_dependencies(check_test uenic)
