uenic_test(host_test SOURCES host_engine_test.cpp random_work.cpp random_work_test.cpp
           LINK uenic_cosim uenic_host)
