uenic_library(uenic_capture
  SOURCES capture_reader.cpp capture_survey.cpp capture_writer.cpp input_stream.cpp link_layer.cpp mirror_cuts.cpp
          pcapng_interfaces.cpp pcapng_writer.cpp tunnels.cpp
  LINK uenic_support uenic_wire PkgConfig::PCAP ZLIB::ZLIB fmt::fmt)
