uenic_test(nic_test
  SOURCES random_story_test.cpp registers_test.cpp scheduler_test.cpp sender_oracle.cpp
  LINK uenic_cosim)
