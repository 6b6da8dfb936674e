uenic_library(uenic_stress
  SOURCES coverage.cpp crosses.cpp random_frames.cpp random_peer.cpp random_registers.cpp
          random_sender.cpp random_senders.cpp random_settings.cpp random_traffic.cpp stimulus.cpp
          rtl_benchmark.cpp stimulus_rig.cpp stress.cpp weather.cpp
  LINK uenic_cosim uenic_trace_text)
