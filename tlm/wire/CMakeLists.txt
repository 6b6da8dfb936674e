uenic_library(uenic_wire
  SOURCES build.cpp checksum.cpp descriptor.cpp ip_address.cpp ip_layer.cpp nack_code.cpp npm.cpp
          parse.cpp pause.cpp pds.cpp roce.cpp ses.cpp
  LINK Boost::headers)
