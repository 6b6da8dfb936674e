uenic_test(nic_test SOURCES nscc_test.cpp path_selector_test.cpp
           random_story_test.cpp registers_test.cpp scheduler_test.cpp
           sender_oracle.cpp LINK uenic_cosim)
