uenic_test(roce_test SOURCES dcqcn_test.cpp queue_pair_test.cpp LINK uenic_roce)
