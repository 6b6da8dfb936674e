uenic_test(sweep_test SOURCES choice_test.cpp sweep_command_test.cpp synth_command_test.cpp
                              tiny_design.cpp
           LINK uenic_sweep uenic_test_browser uenic_test_run)
add_dependencies(sweep_test uenic)
