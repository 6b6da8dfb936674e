uenic_library(uenic_shrink SOURCES shrink_capture.cpp shrink_stimulus.cpp
              LINK uenic_replay uenic_stress)
