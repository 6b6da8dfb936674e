uenic_test(device_test SOURCES platform_host.cpp protocol_test.cpp work_test.cpp
           LINK uenic_cosim uenic_host uenic_model)
