uenic_test(own_rtl_test SOURCES ports_test.cpp predictor_test.cpp swap_test.cpp
           LINK uenic_dpi uenic_test_run uenic_variants)
add_dependencies(own_rtl_test uenic)
