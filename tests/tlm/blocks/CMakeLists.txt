uenic_test(blocks_test SOURCES nscc_test.cpp path_selector_test.cpp LINK uenic_cosim)
