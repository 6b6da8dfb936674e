uenic_test(decode_test SOURCES decode_test.cpp dissector_test.cpp meanings_test.cpp
           LINK uenic_decode uenic_capture Boost::json)
add_dependencies(decode_test uenic)
