uenic_library(uenic_report
  SOURCES deepest_queues.cpp envelope.cpp replay_plots.cpp run_plots.cpp tally.cpp
  LINK uenic_support uenic_wire)
