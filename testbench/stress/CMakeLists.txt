uenic_library(uenic_stress
  SOURCES coverage.cpp random_frames.cpp random_peer.cpp random_senders.cpp random_traffic.cpp stress.cpp weather.cpp
  LINK uenic_cosim)
