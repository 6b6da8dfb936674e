uenic_test(capture_test SOURCES capture_test.cpp LINK uenic_capture)
uenic_test(pcapng_test SOURCES pcapng_test.cpp LINK uenic_capture)
