uenic_library(uenic_decode
  SOURCES decode_printer.cpp frame_fields.cpp jsonl_line.cpp ses_fields.cpp table_line.cpp
  LINK uenic_wire fmt::fmt)
uenic_library(uenic_decode_engines SOURCES decode.cpp LINK uenic_capture uenic_cosim uenic_decode)
