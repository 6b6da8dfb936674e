uenic_test(wire_test SOURCES descriptor_test.cpp frame_test.cpp header_test.cpp roce_test.cpp
           LINK uenic_capture uenic_wire)
