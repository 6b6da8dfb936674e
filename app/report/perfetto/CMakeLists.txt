uenic_library(uenic_perfetto SOURCES nic_tracer.cpp packet_trace.cpp trace_event_file.cpp
              LINK uenic_cosim uenic_report)
