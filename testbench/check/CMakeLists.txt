uenic_library(uenic_check
  SOURCES check_capture.cpp connection_check.cpp frame_rules.cpp line_wait.cpp mark_counts.cpp
          protocol_checker.cpp tap_locator.cpp
  LINK uenic_capture uenic_wire fmt::fmt)
