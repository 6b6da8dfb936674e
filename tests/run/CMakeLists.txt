uenic_test(run_test
  SOURCES closed_loop_test.cpp delivery_check_test.cpp run_command_test.cpp scenario_run.cpp
  LINK uenic_run uenic_test_browser Boost::json)
add_dependencies(run_test uenic)
