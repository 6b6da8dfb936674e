uenic_test(capture_test SOURCES capture_test.cpp LINK uenic_capture)
