uenic_test(config_test SOURCES config_test.cpp LINK uenic_config)
