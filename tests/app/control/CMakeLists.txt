find_package(Threads REQUIRED)
uenic_test(control_test SOURCES operator_test.cpp socket_test.cpp text_test.cpp
           LINK uenic_control Threads::Threads)
