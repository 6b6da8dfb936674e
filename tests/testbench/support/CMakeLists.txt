uenic_test(support_test SOURCES files_test.cpp)
