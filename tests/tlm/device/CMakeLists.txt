uenic_test(device_test
  SOURCES operations_test.cpp platform_host.cpp protocol_test.cpp settings_test.cpp
          wire_choice_test.cpp work_test.cpp
  LINK uenic_cosim uenic_host uenic_model)
