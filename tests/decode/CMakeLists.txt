uenic_test(decode_test SOURCES decode_test.cpp LINK uenic_decode uenic_capture Boost::json)
