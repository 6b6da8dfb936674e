uenic_test(firmware_test SOURCES firmware_test.cpp LINK uenic_firmware)
