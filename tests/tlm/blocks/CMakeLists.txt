uenic_test(blocks_test
  SOURCES ack_parser_test.cpp cflag_extractor_test.cpp chassis_test.cpp nscc_test.cpp
          path_selector_test.cpp rate_table_test.cpp retransmit_timers_test.cpp sack_bitmap_test.cpp
  LINK uenic_cosim)
