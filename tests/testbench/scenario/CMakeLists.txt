uenic_test(scenario_test SOURCES errors_test.cpp generators_test.cpp htsim_test.cpp scenario_test.cpp
           LINK uenic_scenario)
