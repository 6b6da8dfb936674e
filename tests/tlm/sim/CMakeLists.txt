uenic_test(sim_test SOURCES calendar_test.cpp LINK uenic_sim)
