uenic_library(uenic_check
  SOURCES check_capture.cpp protocol_checker.cpp tap_locator.cpp rules/clear_check.cpp
          rules/close_check.cpp rules/connection_check.cpp rules/damage_check.cpp
          rules/frame_rules.cpp rules/header_rules.cpp rules/identity_check.cpp rules/line_wait.cpp
          rules/mark_counts.cpp rules/response_check.cpp rules/stream_check.cpp
  LINK uenic_capture uenic_wire fmt::fmt)
