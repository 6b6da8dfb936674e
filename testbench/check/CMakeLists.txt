uenic_library(uenic_check
  SOURCES check_capture.cpp clear_check.cpp close_check.cpp connection_check.cpp damage_check.cpp
          frame_rules.cpp header_rules.cpp identity_check.cpp line_wait.cpp mark_counts.cpp
          protocol_checker.cpp response_check.cpp stream_check.cpp tap_locator.cpp
  LINK uenic_capture uenic_wire fmt::fmt)
