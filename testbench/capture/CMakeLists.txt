uenic_library(uenic_capture
  SOURCES capture_reader.cpp capture_writer.cpp input_stream.cpp link_layer.cpp
  LINK uenic_wire PkgConfig::PCAP ZLIB::ZLIB fmt::fmt)
